# Is S2's result due to its local search, its skeleton or its pruning? And does it rest on our
# reading of the paper? S2 itself is "local · estimated mask · lasso". The mask limits the parents;
# without one, a local order still looks at the estimated skeleton.
figure: ablation
algorithms:
  [local_none_lasso, local_none_ebic, s2, local_estimated_ebic,
   local_true_lasso, local_true_ebic, global_none_lasso, global_none_ebic,
   global_estimated_lasso, global_estimated_ebic, global_true_lasso, global_true_ebic,
   s2_alpha_001, s2_alpha_01, s2_alpha_20, s2_pc, s2_kernel, ica, pairwise, etpia]
methods:
  local_none_lasso: {base: s2, label: local · no mask · lasso, params: {mask: false}}
  local_none_ebic: {base: s2, label: local · no mask · EBIC, params: {mask: false, pruner: ebic}}
  local_estimated_ebic: {base: s2, label: local · estimated mask · EBIC, params: {pruner: ebic}}
  local_true_lasso: {base: s2, label: local · true mask · lasso, told: skeleton}
  local_true_ebic: {base: s2, label: local · true mask · EBIC, told: skeleton, params: {pruner: ebic}}
  global_none_lasso: {base: s2, label: global · no mask · lasso, params: {ordering: global, mask: false}}
  global_none_ebic: {base: s2, label: global · no mask · EBIC, params: {ordering: global, mask: false, pruner: ebic}}
  global_estimated_lasso: {base: s2, label: global · estimated mask · lasso, params: {ordering: global}}
  global_estimated_ebic: {base: s2, label: global · estimated mask · EBIC, params: {ordering: global, pruner: ebic}}
  global_true_lasso: {base: s2, label: global · true mask · lasso, told: skeleton, params: {ordering: global}}
  global_true_ebic: {base: s2, label: global · true mask · EBIC, told: skeleton, params: {ordering: global, pruner: ebic}}
  s2_alpha_001: {base: s2, label: "S2, α = 0.001", params: {alpha: 0.001}}
  s2_alpha_01: {base: s2, label: "S2, α = 0.01", params: {alpha: 0.01}}
  s2_alpha_20: {base: s2, label: "S2, α = 0.2", params: {alpha: 0.2}}
  s2_pc: {base: s2, label: "S2, PC-stable skeleton", params: {search: pc}}
  s2_kernel: {base: s2, label: "S2, kernel measure", params: {measure: kernel}}
