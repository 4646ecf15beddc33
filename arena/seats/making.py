"""Making a bot in the way that its entry calls for. A new kind of seat goes here."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena.entrants import Site, load_engine
from arena.seats.child import NAME_VARIABLE, Child, Command
from arena.seats.conditions import Setting
from arena.seats.confinement import WORDS, confined, python_running
from arena.seats.program import Program
from arena.seats.remote import Remote, RemoteSeat
from arena.seats.sitter import serve
from bots import Bot
from engine import compiled_files

Away = Program | RemoteSeat  # a bot that has a `child`


def make_bot(site: Site, setting: Setting) -> Bot:
    """This runs the user's code, which may do anything. Only a sealed bot's runs confined."""
    if site.entry.command:
        return _program(site, setting)
    return start_remote(site, setting).seat() if site.entry.sealed else site.build(*setting.game)


def start_remote(site: Site, setting: Setting) -> Remote:
    entry = site.entry
    if not entry.sealed:
        child = Child(entry.name, partial(serve, site), setting.memory_mb)
        return Remote(child, setting.game, (setting, None, ""))
    load_engine()  # so that it finds every kernel compiled
    learnt = (wanted.path for wanted in setting.learnt)
    cached = [*compiled_files(setting.lexicon.hash), *filter(Path.exists, learnt)]
    command = confined(site, python_running(serve), setting, cached)
    inside = replace(entry, sealed=False, alone=True, kept_in=None, hidden=())
    child = Child(entry.name, command, setting.memory_mb, is_confined=True)
    return Remote(child, setting.game, (setting, inside, os.path.dirname(site.root)))


def _program(site: Site, setting: Setting) -> Program:
    entry, words = site.entry, setting.lexicon
    words = known.words if (known := site.vocabulary(words)) else words
    if entry.sealed:
        command = confined(site, site.command, setting._replace(lexicon=words))
    else:
        command = Command(site.command, site.folder, os.environ | {NAME_VARIABLE: entry.name})
    child = Child(entry.name, command, setting.memory_mb, entry.sealed)
    lexicon = WORDS if entry.sealed else str(words.path)
    return Program(child, rules=setting.rules.to_dict(), lexicon=lexicon, params=site.params)
