"""Conway's Game of Life on an infinite board.

>>> import sparselife as sl
>>> sl.named("r-pentomino").advance(1103).population
116
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sparselife.analysis.classify import analyze
    from sparselife.analysis.growth.mechanism import Mechanism, Output
    from sparselife.analysis.objects.names import object_name
    from sparselife.analysis.population_history import population_history
    from sparselife.analysis.results import Analysis, FinalObject
    from sparselife.analysis.rewind import rewind
    from sparselife.analysis.statistics import Statistics, statistics
    from sparselife.board import (
        from_board,
        game_of_life,
        next_board,
        next_rows,
        random_soup,
        to_board,
    )
    from sparselife.catalog import named, names
    from sparselife.cells import Bounds
    from sparselife.errors import (
        BoardError,
        FormatError,
        LimitError,
        RuleError,
        SparseLifeError,
        SparseLifeWarning,
    )
    from sparselife.pattern import Pattern, dumps, load, loads
    from sparselife.pictures.animation import Animation
    from sparselife.player.page import Player
    from sparselife.search.pattern_census import census
    from sparselife.search.soup_census import LongLived, SearchResult, search_soups
    from sparselife.search.soups import soup
else:
    # Each name is loaded on first use, which keeps start-up quick and lets the command line catch
    # Ctrl-C during its imports. Type checkers must not see a __getattr__, or any name would pass.
    _NAMES_BY_MODULE = {
        "analysis.classify": "analyze",
        "analysis.growth.mechanism": "Mechanism Output",
        "analysis.objects.names": "object_name",
        "analysis.results": "Analysis FinalObject",
        "analysis.rewind": "rewind",
        "analysis.statistics": "Statistics statistics",
        "analysis.population_history": "population_history",
        "board": "from_board game_of_life next_board next_rows random_soup to_board",
        "catalog": "named names",
        "cells": "Bounds",
        "errors": "BoardError FormatError LimitError RuleError SparseLifeError SparseLifeWarning",
        "pattern": "Pattern dumps load loads",
        "pictures.animation": "Animation",
        "player.page": "Player",
        "search.soup_census": "LongLived SearchResult search_soups",
        "search.pattern_census": "census",
        "search.soups": "soup",
    }

    def __getattr__(name):
        for module, exports in _NAMES_BY_MODULE.items():
            if name in exports.split():
                globals()[name] = getattr(import_module(f"sparselife.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__version__ = "0.2.0"

__all__ = [
    "Analysis",
    "Animation",
    "BoardError",
    "Bounds",
    "FinalObject",
    "FormatError",
    "LimitError",
    "LongLived",
    "Mechanism",
    "Output",
    "Pattern",
    "Player",
    "RuleError",
    "SearchResult",
    "SparseLifeError",
    "SparseLifeWarning",
    "Statistics",
    "analyze",
    "census",
    "dumps",
    "from_board",
    "game_of_life",
    "load",
    "loads",
    "named",
    "names",
    "next_board",
    "next_rows",
    "object_name",
    "population_history",
    "random_soup",
    "rewind",
    "search_soups",
    "soup",
    "statistics",
    "to_board",
]
