"""The solvers, one family to a module. Importing a module registers its solvers."""

# In the order that the selector shows them.
from gdviz.solvers import gradient_descent  # noqa: F401, I001
from gdviz.solvers import momentum, adaptive, muon, proximal, variance_reduced, second_order  # noqa: F401
