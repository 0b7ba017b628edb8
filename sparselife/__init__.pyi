# The public names. Type checkers read this list, and so does `__init__.py`.

from sparselife.analysis.analyze import analyze as analyze
from sparselife.analysis.ash import rewind as rewind
from sparselife.analysis.growth import Mechanism as Mechanism
from sparselife.analysis.growth import Output as Output
from sparselife.analysis.names import object_name as object_name
from sparselife.analysis.population_history import population_history as population_history
from sparselife.analysis.results import Analysis as Analysis
from sparselife.analysis.results import FinalObject as FinalObject
from sparselife.analysis.statistics import Statistics as Statistics
from sparselife.analysis.statistics import statistics as statistics
from sparselife.board import from_board as from_board
from sparselife.board import game_of_life as game_of_life
from sparselife.board import neighbour_counts as neighbour_counts
from sparselife.board import next_board as next_board
from sparselife.board import next_rows as next_rows
from sparselife.board import random_board as random_board
from sparselife.board import random_soup as random_soup
from sparselife.board import to_board as to_board
from sparselife.catalog import named as named
from sparselife.catalog import names as names
from sparselife.cells import Bounds as Bounds
from sparselife.errors import BoardError as BoardError
from sparselife.errors import FormatError as FormatError
from sparselife.errors import LimitError as LimitError
from sparselife.errors import RuleError as RuleError
from sparselife.errors import SparseLifeError as SparseLifeError
from sparselife.errors import SparseLifeWarning as SparseLifeWarning
from sparselife.pattern import Pattern as Pattern
from sparselife.pattern import dumps as dumps
from sparselife.pattern import load as load
from sparselife.pattern import loads as loads
from sparselife.pictures.animation import Animation as Animation
from sparselife.player.page import Player as Player
from sparselife.search.pattern_census import census as census
from sparselife.search.soup_census import LongLived as LongLived
from sparselife.search.soup_census import SearchResult as SearchResult
from sparselife.search.soup_census import search_soups as search_soups
from sparselife.search.soups import soup as soup

__version__: str
from sparselife.analysis.rule_ranges import random_rules as random_rules
from sparselife.analysis.rule_ranges import rule_range as rule_range
from sparselife.parts.orientations import Orientation as Orientation
from sparselife.pattern import Match as Match
