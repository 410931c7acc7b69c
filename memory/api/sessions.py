from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import ApiView
from memory.api.fields import Scoped
from memory.api.outputs import MessageOut, Output
from memory.api.paging import PageQuery, page_of, paginate
from memory.content.content_json import describe_message, describe_session
from memory.content.deletion import delete_session
from memory.content.sessions import end_session, find_client_session, is_active, read_short_term, select_sessions
from memory.lib.errors import found
from memory.models import Message, Session, unexpired
from memory.tenancy.scope import tenant_scope


class SessionQuery(Scoped, PageQuery):
    pass


class MessageQuery(SessionQuery):
    short_term = s.BooleanField(default=False, help_text="Only the last 20, and none once the session is not active.")


class SessionOut(Output):
    id = s.CharField()
    session_id = s.CharField(help_text="The same as `id`.")
    scope = s.ChoiceField(["user", "shared"])
    active = s.BooleanField(help_text="False once it has ended or idled.")
    created_at = s.DateTimeField()
    last_active_at = s.DateTimeField()
    ended_at = s.DateTimeField(allow_null=True)


class SessionReader(ApiView):
    def describe(self, session: Session) -> dict[str, Any]:
        return describe_session(session) | {"active": is_active(self.actor.tenant, session, timezone.now())}


class SessionsView(SessionReader):
    scopes = {"get": "read"}

    @extend_schema(parameters=[SessionQuery], responses=page_of(SessionOut))
    def get(self, request: Request) -> Response:
        """A subject's sessions, newest first. In the shared scope: those of this `user_id`, or those that have none."""
        query = self.read_query(SessionQuery)
        with tenant_scope(self.actor.tenant.id):
            return paginate(request, query, select_sessions(query["user_id"], shared=query["shared"]), self.describe)


class SessionMessagesView(ApiView):
    scopes = {"get": "read"}

    @extend_schema(parameters=[MessageQuery], responses=page_of(MessageOut))
    def get(self, request: Request, session_id: str) -> Response:
        """The session's messages, in the order in which they were said."""
        query, tenant = self.read_query(MessageQuery), self.actor.tenant
        with tenant_scope(tenant.id):
            session = found(find_client_session(query["user_id"], session_id, shared=query["shared"]), "session")
            messages = Message.objects.filter(unexpired(), session=session).select_related("session")
            if query["short_term"]:
                messages = messages.filter(id__in=[message.id for message in read_short_term(tenant, session)])
            return paginate(request, query, messages, describe_message, ("created_at", "sequence", "id"))


class EndSessionView(SessionReader):
    scopes = {"post": "write"}

    @extend_schema(request=Scoped, responses=SessionOut)
    def post(self, request: Request, session_id: str) -> Response:
        """End the session's short-term memory. Its messages stay. `user_id` may be in the body or in the query."""
        owner = self.read_body(Scoped) if request.data else self.read_query(Scoped)
        return Response(self.describe(end_session(actor=self.actor, session_id=session_id, **owner)))


class SessionView(ApiView):
    scopes = {"delete": "write"}

    @extend_schema(parameters=[Scoped], responses={204: None})
    def delete(self, request: Request, session_id: str) -> Response:
        """Delete the session, its messages, and the facts that rested on them alone."""
        delete_session(actor=self.actor, session_id=session_id, **self.read_query(Scoped))
        return Response(status=204)
