"""Where the front end's files are."""

from webide.assets import STATIC as STATIC
from webide.assets import TEMPLATES as TEMPLATES
