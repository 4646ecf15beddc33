"""Figures in words: terminal text, JSON, the report and replays."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.output.analysis import (
        graded_json,
        graded_lines,
        mistakes_as_cgp,
        verdict_json,
        verdict_lines,
    )
    from arena.output.bench import bench_text
    from arena.output.comparison import comparison_json, print_comparison
    from arena.output.position import Analysis, Choice
    from arena.output.progress import elo_so_far, progress_bar
    from arena.output.replay.gcg import write_gcg
    from arena.output.replay.story import Story
    from arena.output.replay.text import (
        context_lines,
        game_lines,
        notable_lines,
        recorded_turn_lines,
        turn_lines,
    )
    from arena.output.report.page import summary_html, write_record_report, write_report
    from arena.output.results import print_results, results_json, save_results
    from arena.output.rule_text import rule_file, rules_description, rules_summary
    from arena.output.tuning import missed_target
    from arena.output.wording import replay_command, shortened, yaml_line
