"""Runs that keep their finished work when they are stopped, run out of memory or are killed."""

from sparselife.long_runs.rescue import save_beside
from sparselife.long_runs.resumable import ResumableRun

__all__ = ["ResumableRun", "save_beside"]
