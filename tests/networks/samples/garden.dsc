belief network "garden"
node rain { type : discrete [ 2 ] = { "no", "yes" }; }
node hose { type : discrete [ 2 ] = { "no", "yes" }; }
node wet { type : discrete [ 2 ] = { "no", "yes" }; }
node moon { type : discrete [ 2 ] = { "new", "full" }; }
probability ( rain ) { 0.8, 0.2; }
probability ( moon ) { 0.5, 0.5; }
probability ( hose | rain ) { (0) : 0.5, 0.5; (1) : 0.9, 0.1; }
probability ( wet | rain, hose ) { (0, 0) : 1, 0; (1, 0) : 0, 1; (0, 1) : 0, 1; (1, 1) : 0, 1; }
