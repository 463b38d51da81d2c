"""Tune: its proposals card by card, and the tuned copy."""

from starlette.routing import Route

routes: list[Route] = []
