"""From a user's table to a graph, with its confidence and checks of the model's assumptions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
