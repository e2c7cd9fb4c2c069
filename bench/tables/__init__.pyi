from .columns import Table as Table
from .reading import from_file as from_file
from .reading import from_frame as from_frame
from .reading import read_table as read_table
from .truth import true_graph as true_graph
