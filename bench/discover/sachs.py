"""The example data. data/NOTICE has its origin and licence."""

from pathlib import Path

FILE = Path(__file__).with_name("data") / "sachs.csv"
CREDIT = (
    "Data: Sachs, Perez, Pe'er, Lauffenburger and Nolan (2005), Science 308, 523-529; "
    "the 853 observational rows, from the Causal Discovery Toolbox."
)
# What other copies of the data and of its graph call the same molecules.
OTHER_NAMES = {
    "praf": "raf",
    "pmek": "mek",
    "plc": "plcg",
    "p44/42": "erk",
    "p44.42": "erk",
    "pakts473": "akt",
    "pjnk": "jnk",
}
