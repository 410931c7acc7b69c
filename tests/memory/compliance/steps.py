"""Taking a privacy request through its steps."""


def open_request(api, **fields):
    return api.post("/privacy-requests", **{"kind": "erasure"} | fields)


def step(api, request, name, **body):
    return api.request("POST", f"/privacy-requests/{request['id']}/{name}", body)


def steps(api, request, *names):
    return [api.post(f"/privacy-requests/{request['id']}/{name}") for name in names][-1]


def approved(api, **fields):
    return steps(api, open_request(api, **fields), "verify", "approve")


def read(api, request):
    return api.get(f"/privacy-requests/{request['id']}")


def code(response):
    return response.json()["error"]["code"]


def users(api):
    return {user["user_id"] for user in api.get("/users")["results"]}


def audit(api, action, **query):
    return api.get("/audit", action=action, **query)["results"]
