from .sources import source_digest as source_digest
