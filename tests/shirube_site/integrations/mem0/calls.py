"""The requests that mem0's client makes, sent within the test's own process."""

PREFIX = "http://testserver/compat/mem0"


class Mem0:
    def __init__(self, api):
        self.api = api

    def request(self, method, path, body=None, **query):
        headers = {"Authorization": f"Token {self.api.key}"} if self.api.key else None
        return self.api.request(method, PREFIX + path, body, query=query or None, headers=headers)

    def call(self, method, path, body=None, **query):
        response = self.request(method, path, body, **query)
        assert response.status_code == 200, response.content
        return response.json()

    def refusal(self, method, path, body=None, *, status=400, **query):
        response = self.request(method, path, body, **query)
        assert response.status_code == status, response.content
        return response.json()["detail"]

    def add(self, *turns, user_id="ada", **fields):
        """A string is the user's turn, and a pair is (role, content)."""
        pairs = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
        messages = [{"role": role, "content": content} for role, content in pairs]
        return self.call("POST", "/v3/memories/add/", {"messages": messages, "user_id": user_id} | fields)

    def get_all(self, filters=None, **fields):
        return self.call("POST", "/v3/memories/", {"filters": filters or {"user_id": "ada"}} | fields)["results"]

    def texts(self, filters=None, **fields):
        return sorted(memory["memory"] for memory in self.get_all(filters, **fields))

    def search(self, query, filters=None, **fields):
        body = {"query": query, "filters": filters or {"user_id": "ada"}} | fields
        return [hit["memory"] for hit in self.call("POST", "/v3/memories/search/", body)["results"]]
