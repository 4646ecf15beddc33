"""Finding all that can be found wrong with a config before anything is written."""

from dataclasses import replace
from pathlib import Path

from arena.backends import Workers, find_cluster
from arena.entrants import being_imported, is_library, load_engine
from arena.plan import Config, is_run
from arena.seats import check_confinement
from arena.store import StoredRun, check_usable
from arena.tournament.contest import admitted
from arena.tournament.growth import check_fits
from arena.tournament.vetting import Vetting
from engine import Game, InputError


def checked(
    config: Config, workers: Workers, out: Path | None = None, debug: bool = False
) -> Config:
    """The config with all that trying its bots shows, or `InputError`."""
    if being_imported:  # it would start runs without end
        raise InputError(
            f"{being_imported[-1]} starts a run when it is imported as a bot. "
            'Put that under `if __name__ == "__main__":`.'
        )
    if out:
        check_usable(out)
    if into := StoredRun(out) if out and is_run(out) else None:
        if into.manifest.config.contest and config.settings.contest and "seed" not in config.given:
            config = config.with_settings(seed=into.manifest.config.seed)
        check_fits(into, config, replaced=into.manifest.entries)
    if workers.place.address and not debug:
        find_cluster(workers.place.address)
    # Compile here, once and with a message, what every runner will load from the cache.
    Game(config.rules, config.lexicon, config.settings.players)
    if any(entry.sealed for entry in config.entries):
        check_confinement()
        load_engine()
        config = _with_secrets_hidden(config, out)
    if config.settings.contest:
        return admitted(config, into, debug)
    vetting, entries = Vetting(config, workers.prober, debug, into), []
    problems = dict(config.set_aside)
    for entry in config.entries:
        try:
            entries.append(vetting.vetted(entry))
        except InputError as error:
            workers.prober.close()
            problems[entry.name] = str(error)
    if problems:
        raise InputError("\n".join(str(config.bot_error(*each)) for each in problems.items()))
    return config.between(*entries)


def _with_secrets_hidden(config: Config, out: Path | None) -> Config:
    """These matter if they lie within installed software, which a sealed bot may read."""
    sources = (Path(bot.source.path).parent for bot in config.entries if bot.source and bot.sealed)
    folders = {config.folder, Path.cwd(), *filter(None, [out]), *sources}
    hidden = tuple(str(path.absolute()) for path in folders if not is_library(f"{path}/"))
    return config.with_bots(lambda bot: replace(bot, hidden=hidden))
