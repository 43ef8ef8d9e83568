"""Every view of some findings. Each module here lists its own in `VIEWS`."""

from collections.abc import Mapping

from bot.presentation.scene import View
from kappa.discovery import gathered

VIEWS: Mapping[str, View] = {
    view.name: view for view in sorted(gathered(__name__, "VIEWS"), key=lambda view: view.place)
}
