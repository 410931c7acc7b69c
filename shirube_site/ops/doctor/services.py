"""Checks of the models, and of the services that the administrator has set up. No other address is contacted."""

from django.conf import settings

from memory.jobs.redis_link import RedisAway, get_redis
from memory.lib.errors import ProviderFailed
from memory.providers.checks import ask_model, explain_check, list_models, warn_of_shutdown
from memory.providers.failures import ProviderRefused
from memory.providers.services import Service
from memory.recall.embedders import display_name, get_embedder, model_folder
from memory.recall.hosted_embedder import HOSTED
from memory.recall.model_folders import LOCAL, find_local_model
from shirube_site.ops.doctor.findings import Level, Verdicts


def check_model(name: str) -> Verdicts:
    if name == HOSTED:
        get_embedder(name)
        yield Level.OK, f"{name} is the provider's."
        return
    path = find_local_model(name).onnx_file if name.startswith(LOCAL) else model_folder(name)
    if not path.exists():
        yield (
            Level.WARN,
            f"{display_name(name)} is not ready on this machine. `shirube setup` or a first start gets it.",
        )
        return
    try:
        get_embedder(name).embed(["a check"])
    except Exception as error:  # noqa: BLE001 - onnxruntime and tokenizers raise plain Exception for a damaged file.
        yield Level.FAIL, f"{display_name(name)} does not run ({type(error).__name__}). Delete {path}, and run setup."
    else:
        yield Level.OK, f"{display_name(name)} embeds text."


def check_provider(service: Service) -> Verdicts:
    """The list of models costs nothing. A server can serve a model that it does not list, so then a call decides.

    Only a call shows whether it takes its options, too.
    """
    name, model = service.name or "The one in the environment", service.chat_model
    where = f"`shirube provider change {name} --model MODEL`" if service.name else "SHIRUBE_CHAT_MODEL"
    try:
        listed = list_models(service)
    except ProviderFailed as error:
        # A server can speak the chat protocol and have no such list.
        if not isinstance(error, ProviderRefused) or error.provider_status not in (404, 405, 501):
            how = f"`shirube provider change {name}`" if service.name else "OPENAI_BASE_URL and OPENAI_API_KEY"
            yield Level.FAIL, f"{name}: {error} It is set with {how}."
            return
        listed = {}
    try:
        if model not in listed or service.options:
            ask_model(service)
    except ProviderFailed as error:
        options = f", and its options with {'`--options`' if service.name else 'SHIRUBE_CHAT_OPTIONS'}"
        advice = f"The model is set with {where}{options * bool(service.options)}."
        yield Level.WARN, f"{name}: A call to {model} failed. {explain_check(error, service)} {advice}"
        return
    if warning := warn_of_shutdown(model, listed):
        yield Level.WARN, f"{name}: {warning} It is set with {where}."
    else:
        yield Level.OK, f"{name} answers, and has {model}."


def check_redis() -> Verdicts:
    if not settings.REDIS_URL:
        yield Level.SKIP, "REDIS_URL is not set, so the database carries rate limits and wake-ups."
        return
    try:
        get_redis().call(lambda redis: redis.ping())
    except RedisAway:
        yield Level.FAIL, "It does not answer, so the database stands in. Start Redis, or correct REDIS_URL."
    else:
        yield Level.OK, "It answers."
