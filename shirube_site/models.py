"""Django looks for an app's models here; each is defined beside the code that it serves."""

from shirube_site.agents.models import Agent, Run
from shirube_site.console.accounts.invitations import Invitation
from shirube_site.console.accounts.resets import ResetLink

__all__ = ["Agent", "Invitation", "ResetLink", "Run"]
