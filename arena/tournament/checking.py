"""Finding all that can be found wrong with a config before anything is written."""

import logging
from pathlib import Path

from arena.backends import Workers, find_cluster
from arena.entrants import Entry, being_imported
from arena.plan import Config, is_run
from arena.store import StoredRun, check_usable
from arena.tournament.growth import check_fits
from arena.tournament.vetting import Vetting
from engine import Game, InputError, Vocabulary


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
        check_fits(into, config, replaced=into.manifest.entries)
    if workers.place.address and not debug:
        find_cluster(workers.place.address)
    # Compile here, once and with a message, what every runner will load from the cache.
    Game(config.rules, config.lexicon, config.settings.players)
    vetting, entries = Vetting(config, workers.prober, debug, into), []
    for entry in config.entries:
        key = "vocabulary"
        try:
            _check_vocabulary(entry, config)
            key = "use"
            entries.append(vetting.vetted(entry))
        except InputError as error:
            workers.prober.close()
            raise config.bot_error(entry.name, str(error), key) from None
    return config.between(*entries)


def _check_vocabulary(entry: Entry, config: Config) -> None:
    if entry.vocabulary and not entry.kept_in:
        for warning in Vocabulary(Path(entry.folder, entry.vocabulary), config.lexicon).warnings:
            logging.getLogger("arena").warning("%s: %s", entry.vocabulary, warning)
