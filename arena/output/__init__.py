"""Figures in words: terminal text, JSON, the report and replays."""

from ducktools.lazyimporter import LazyImporter
from ducktools.lazyimporter.capture import capture_imports

with capture_imports(LazyImporter()):
    from arena.output.analysis import GradedGame, Review, is_saved_mistakes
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
    from arena.output.report.page import (
        is_record_report,
        is_run_report,
        report_analysis,
        summary_html,
        write_record_report,
        write_report,
    )
    from arena.output.results import print_results, results_json, save_results
    from arena.output.rule_text import rule_file, rules_description, rules_summary
    from arena.output.tuning import missed_target
    from arena.output.wording import replay_command, shortened, yaml_line
