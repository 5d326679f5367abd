"""Where the sun is, to within a few degrees."""

from math import asin, cos, degrees, radians, sin, tau

from ornimetrics.settings.model import Place

DAY, YEAR = 86_400, 365.2422 * 86_400
TILT = radians(23.44)


def sun_elevation(place: Place, at: float) -> float:
    declination = -TILT * cos(tau * (at + 10 * DAY) / YEAR)  # the epoch is ten days after a solstice
    hour_angle = tau * (at / DAY - 0.5) + radians(place.longitude)
    latitude = radians(place.latitude)
    return degrees(asin(sin(latitude) * sin(declination) + cos(latitude) * cos(declination) * cos(hour_angle)))
