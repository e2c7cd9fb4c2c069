target: bench.algorithms:GivenOrder
label: True order
told: order
