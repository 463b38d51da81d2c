"""A goal, put together from the cookbook's parts."""

from starlette.routing import Route

routes: list[Route] = []
