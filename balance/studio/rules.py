"""Rules: other settings, tried beside the present ones."""

from starlette.routing import Route

routes: list[Route] = []
