"""The processes that play: started with the first job, and kept for the next."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec

from arena.backends.backend import Backend
from arena.backends.in_process import InProcessBackend
from arena.backends.local import LocalBackend
from arena.backends.on_ray import RayBackend
from arena.backends.room import cores_of
from arena.plan import Place
from arena.runner import Games, Job, Prober, fits_one_process
from arena.system import core_count


class Workers:
    def __init__(self, place: Place, most: int | None = None) -> None:
        """`most` is how many could be kept busy, if that is known."""
        self.place, self.prober = place, Prober()
        self._count = min(count := place.workers or core_count(), most or count)
        self._backend: LocalBackend | RayBackend | None = None
        self._resources: dict[str, float] = {}

    @property
    def is_one_core_here(self) -> bool:
        return self._count == 1 and not (self.place.address or self._backend)

    @contextmanager
    def doing(self, job: Job) -> Iterator[Backend]:
        """After a failure the workers may be in any state, so the next job gets new ones."""
        job = replace(job, workers=self._count)
        if isinstance(job, Games) and job.debugging:
            alone = fits_one_process(job.entries.values())
            with closing(
                InProcessBackend(job) if alone else LocalBackend(job, 1, attached=True)
            ) as backend:
                yield backend
            return
        try:
            if self._resources != (resources := job.resources()):  # which actors get at birth
                self.close()
                self._resources = resources
            if self._backend:
                self._backend.assign(job)
            self._backend = self._backend or self._start(job)
            yield self._backend
            self._backend.assign(None)  # which ends all that the bots started
        except BaseException:
            self.close()
            raise

    def _start(self, job: Job) -> LocalBackend | RayBackend:
        backend, workers, address = self.place
        if backend == "ray" and find_spec("ray"):
            return RayBackend(job, self._count if workers or not address else None, address)
        if backend == "ray":
            logging.getLogger("arena").warning("Ray is not installed, so the local backend plays.")
        if unreserved := ", ".join(sorted(job.resources().keys() - {"CPU"})):
            logging.getLogger("arena").warning(f"Only Ray reserves {unreserved}, so none is.")
        fitting = max(1, core_count() // cores_of(job.resources()))
        return LocalBackend(job, self._count if workers else min(self._count, fitting))

    def close(self) -> None:
        backend, self._backend = self._backend, None
        self.prober.close()
        if backend:
            backend.close()
