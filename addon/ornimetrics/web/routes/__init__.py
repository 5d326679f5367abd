"""The routes, with one module for each topic. All of them are behind the token."""

from ornimetrics.web.routes import cameras, entities, media, page, settings, system, visits

ROUTES = (
    *page.routes,
    *system.routes,
    *entities.routes,
    *settings.routes,
    *cameras.routes,
    *visits.routes,
    *media.routes,
)
