from django.apps import AppConfig
from django.conf import settings


class GraphConfig(AppConfig):
    name = "graphapp"

    def ready(self) -> None:
        from graphapp.derive.retraction import retract_assertions
        from graphapp.edit import control, curation, facts
        from graphapp.query.context_facts import states_ended_fact
        from graphapp.transfer.own_graph import keep_own_graph
        from graphapp.transfer.stores import register_stores
        from graphapp.workers import extract, local_reading, maintain, relate, summaries
        from memory.compliance.own_data import register_export_filter
        from memory.compliance.replay import register_replay
        from memory.content.deletion import register_retraction
        from memory.content.memories import register_replacement_test
        from memory.content.sessions import register_ending
        from memory.jobs.stages import Stage, register_chore, register_stage
        from memory.ledger.lines import Kind

        register_stores()
        register_replay(Kind.FACT, lambda actor, entry: facts.delete_fact(actor=actor, edge_id=entry.details["edge"]))
        register_replay(
            Kind.NODE, lambda actor, entry: curation.delete_node(actor=actor, node_id=entry.details["node"])
        )
        register_replay(Kind.GRAPH, lambda actor, entry: control.reset_graph(actor=actor, confirm=actor.tenant.name))
        register_export_filter(keep_own_graph)
        register_replacement_test(states_ended_fact)
        register_retraction(retract_assertions)
        register_ending(summaries.queue_summary)
        register_chore(summaries.queue_idle_sessions, summaries.when_sessions_idle)
        register_stage(
            Stage(
                "extract",
                extract.prepare_extraction,
                then="relate",
                graph=True,
                interval_seconds=settings.SHIRUBE_EXTRACT_MS / 1000,
                warm_up=local_reading.warm_up,
            )
        )
        register_stage(
            Stage(
                "relate",
                relate.prepare_relating,
                then="maintain",
                graph=True,
                interval_seconds=settings.SHIRUBE_RELATE_MS / 1000,
                batch_sources=2000,
            )
        )
        register_stage(
            Stage(
                "maintain",
                maintain.prepare_maintenance,
                graph=True,
                awaited=False,
                interval_seconds=settings.SHIRUBE_MAINTAIN_MS / 1000,
                batch_sources=2000,
            )
        )
        register_chore(maintain.maintain_due_graphs, maintain.when_graphs_fall_due, worker="maintain")
