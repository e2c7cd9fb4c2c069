from .folder import check_outputs as check_outputs
from .folder import closing_text as closing_text
from .outputs import write_outputs as write_outputs
