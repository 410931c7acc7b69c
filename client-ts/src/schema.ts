// Generated from the OpenAPI schema by `make client-types`. Do not edit.

/** The routes that can answer with something other than JSON. */
export const TEXT_ROUTES = ["/graph/export","/privacy-requests/{request_id}/export","/receipts/public-key","/users/export"];

export interface paths {
  "/agents": {
    /** Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["AgentOutPage"]; }; }; };
    };
    /** Define an agent. Each switch is off unless it is set. The instructions are scrubbed like any other text. Needs the `admin` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["AgentInRequest"]; }; }; responses: { 201: { content: { "application/json": components["schemas"]["AgentOut"]; }; }; }; };
  };
  "/agents/{name}": {
    /** Needs the `read` scope. */
    get: { parameters: { path: { name: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["AgentOut"]; }; }; }; };
    /** Needs the `admin` scope. */
    delete: { parameters: { path: { name: string; }; }; responses: { 204: {}; }; };
    /** Needs the `admin` scope. */
    patch: { parameters: { path: { name: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["PatchedAgentInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["AgentOut"]; }; }; }; };
  };
  "/agents/{name}/runs": {
    /** Answer a prompt with what is remembered, and store the exchange. It needs the `read` scope too. Needs the `write` scope. */
    post: {
      parameters: {
        header?: {
          /** With `false`, recall and answer, but store nothing. An Idempotency-Key is then ignored. */
          "Shirube-Store"?: "false" | "true";
          /** Unless it is empty, the prompt is the app's own, and this acts as `Shirube-Store: false`. */
          "Shirube-Task"?: string;
        };
        path: { name: string; };
      };
      requestBody: { content: { "application/json": components["schemas"]["RunInRequest"]; }; };
      responses: {
        200: {
          content: {
            "application/json": components["schemas"]["RunOut"];
            "text/event-stream": {
              event?: "delta" | "tool" | "done" | "error";
              /** JSON: `{text}`, a tool call, the whole run, or an error, by the event's name. */
              data: string;
            };
          };
        };
      };
    };
  };
  "/audit": {
    /** The audit log, newest first. Needs the `admin` scope. */
    get: {
      parameters: {
        query?: {
          action?: "pii_anonymization" | "memory_added" | "memory_deleted" | "memory_edited" | "document_stored" | "document_deleted" | "message_deleted" | "session_deleted" | "data_expired" | "user_forgotten" | "user_exported" | "users_merged" | "identifiers_registered" | "identifier_lookup" | "privacy_request" | "hold_placed" | "hold_lifted" | "policy_changed" | "audit_exported" | "member_invited" | "invitation_revoked" | "audit_trimmed" | "backup_made" | "backup_restored" | "data_imported" | "data_exported" | "checkpoints_deleted" | "quotas_changed" | "tenant_created" | "key_created" | "key_revoked" | "member_added" | "member_changed" | "member_removed" | "reset_link_made" | "reset_link_revoked" | "password_reset" | "sign_on_linked" | "sign_on_unlinked" | "subject_viewed" | "agent_created" | "agent_changed" | "agent_deleted" | "fact_added" | "fact_changed" | "fact_deleted" | "node_changed" | "node_deleted" | "nodes_merged" | "graph_exported" | "graph_imported" | "graph_reextracted" | "graph_paused" | "graph_resumed" | "graph_reset" | "jobs_retried";
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
          since?: string;
          /** An internal id, in place of `user_id`. It may be an erased one. */
          subject?: string;
          /** Only rows in which this type was scrubbed. */
          type?: "BANK_ACCOUNT" | "BR_CEP" | "BR_CNH" | "BR_CNPJ" | "BR_CPF" | "BR_PIX_KEY" | "BR_RG" | "CREDIT_CARD" | "DATE_OF_BIRTH" | "DENIED_TERM" | "DRIVER_LICENSE" | "EMAIL_ADDRESS" | "HEALTH_ID" | "IBAN_CODE" | "ID_NUMBER" | "IP_ADDRESS" | "LICENSE_PLATE" | "LOCATION" | "PASSPORT" | "PASSWORD" | "PERSON" | "PHONE_NUMBER" | "PIN" | "SECRET" | "STREET_ADDRESS" | "TAX_ID" | "US_SSN";
          /** A date alone includes that whole day, in UTC. */
          until?: string;
          user_id?: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["AuditEventOutPage"]; }; }; };
    };
  };
  "/chat/completions": {
    /** OpenAI's chat completions, with memory. `model` is an agent's name. It needs the `read` scope too. Needs the `write` scope. */
    post: {
      parameters: {
        header?: {
          /** With `false`, recall and answer, but store nothing. An Idempotency-Key is then ignored. */
          "Shirube-Store"?: "false" | "true";
          /** Unless it is empty, the prompt is the app's own, and this acts as `Shirube-Store: false`. */
          "Shirube-Task"?: string;
        };
      };
      requestBody: { content: { "application/json": components["schemas"]["ChatCompletionInRequest"]; }; };
      responses: {
        200: {
          content: {
            "application/json": {
              id: string;
              object: "chat.completion";
              created: number;
              model: string;
              choices: Record<string, unknown>[];
              usage: Record<string, unknown>;
              shirube: Record<string, unknown>;
            };
            "text/event-stream": {
              event?: "message" | "error";
              /** A `chat.completion.chunk` or an error as JSON, or `[DONE]`. */
              data: string;
            };
          };
        };
      };
    };
  };
  "/checkpoints": {
    /** A subject's checkpoints with their pending writes, latest first. Needs the `read` scope. */
    get: {
      parameters: {
        query: {
          /** Only checkpoints whose id sorts before this one. */
          before?: string;
          checkpoint_id?: string;
          checkpoint_ns?: string;
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
          /** JSON that the scrubbed metadata must contain. */
          metadata?: string;
          /** All of the subject's threads, by default. */
          thread_id?: string;
          user_id: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["CheckpointsOut"]; }; }; };
    };
    /** Scrub and save the state of a LangGraph thread. It expires as a message does. Needs the `write` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["CheckpointInRequest"]; }; }; responses: { 201: { content: { "application/json": components["schemas"]["PlaceOut"]; }; }; }; };
    /** Delete one thread's checkpoints and pending writes. Needs the `write` scope. */
    delete: {
      parameters: {
        query: {
          /** Your own id for the thread, unique per subject. */
          thread_id: string;
          user_id: string;
        };
      };
      responses: { 204: {}; };
    };
  };
  "/checkpoints/writes": {
    /** Scrub and save what one task produced after a checkpoint. Needs the `write` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["PendingWritesInRequest"]; }; }; responses: { 201: { content: { "application/json": components["schemas"]["PendingWritesOut"]; }; }; }; };
  };
  "/context": {
    /** What is remembered that bears on the query, as one block within `max_tokens`. Needs the `read` scope. */
    post: { requestBody?: { content: { "application/json": components["schemas"]["ContextInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["ContextOut"]; }; }; }; };
  };
  "/documents": {
    /** One subject's documents, or the shared ones, newest first. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
          /** Only the document that was sent under this name. */
          name?: string;
          scope?: "user" | "shared";
          /** Required unless `scope` is "shared"; a write then records it as contributor. */
          user_id?: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["DocumentOutPage"]; }; }; };
    };
    /** Scrub a document, and store each section as a semantic memory. Replacing one answers 200. Needs the `write` scope. */
    post: {
      requestBody: { content: { "application/json": components["schemas"]["DocumentInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["SavedDocumentOut"]; }; }; 201: { content: { "application/json": components["schemas"]["SavedDocumentOut"]; }; }; };
    };
  };
  "/documents/{document_id}": {
    /** The document with its sections, in order. Needs the `read` scope. */
    get: { parameters: { path: { document_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["WholeDocumentOut"]; }; }; }; };
    /** Delete the document, its sections, and the facts that rested on them alone. Needs the `write` scope. */
    delete: { parameters: { path: { document_id: string; }; }; responses: { 204: {}; }; };
  };
  "/graph": {
    /** One subject's graph, or the shared one. By default, the facts that hold now. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          /** The facts that held at this time, with their confidence and pins then. */
          as_of?: string;
          /** Facts that have ended too. */
          history?: boolean;
          /** The most edges to return. */
          limit?: number;
          scope?: "user" | "shared";
          /** Required unless `scope` is "shared"; a write then records it as contributor. */
          user_id?: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["GraphOut"]; }; }; };
    };
  };
  "/graph/edges/{edge_id}": {
    /** Needs the `read` scope. */
    get: { parameters: { path: { edge_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["EdgeDetailOut"]; }; }; }; };
    /** Delete a wrong fact. Extracting again does not bring it back. Needs the `write` scope. */
    delete: { parameters: { path: { edge_id: string; }; }; responses: { 204: {}; }; };
    /** Pin, end or correct a fact. A corrected one is another edge, with its own id. Unpinning a fact that rests on its pin alone removes it. The answer then has no mentions. Needs the `write` scope. */
    patch: {
      parameters: { path: { edge_id: string; }; };
      requestBody?: { content: { "application/json": components["schemas"]["PatchedFactEditInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["EdgeDetailOut"]; }; }; };
    };
  };
  "/graph/export": {
    /** One graph, with its history, as a file. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          format?: "json" | "graphml";
          scope?: "user" | "shared";
          /** Required unless `scope` is "shared"; a write then records it as contributor. */
          user_id?: string;
        };
      };
      responses: { 200: { content: { "application/json": { [key: string]: unknown; }; "application/graphml+xml": string; }; }; };
    };
  };
  "/graph/facts": {
    /** State a fact. Its nodes are made if they are new. Needs the `write` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["FactInRequest"]; }; }; responses: { 201: { content: { "application/json": components["schemas"]["EdgeDetailOut"]; }; }; }; };
  };
  "/graph/flush": {
    /** Wait until the tenant's earlier jobs are through every worker. 202 on time-out, or while paused. Needs the `write` scope. */
    post: {
      requestBody?: { content: { "application/json": components["schemas"]["FlushInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["FlushOut"]; }; }; 202: { content: { "application/json": components["schemas"]["FlushOut"]; }; }; };
    };
  };
  "/graph/import": {
    /** Add a graph to this one. The body, of up to 128 MiB, is from `/graph/export` or `GET /graph`. Needs the `write` scope. */
    post: {
      parameters: {
        query?: {
          scope?: "user" | "shared";
          /** Required unless `scope` is "shared"; a write then records it as contributor. */
          user_id?: string;
        };
      };
      requestBody: { content: { "application/json": components["schemas"]["GraphFileRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["ImportOut"]; }; }; };
    };
  };
  "/graph/nodes/{node_id}": {
    /** Needs the `read` scope. */
    get: { parameters: { path: { node_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["NodeDetailOut"]; }; }; }; };
    /** Delete a node and its facts. Extracting again does not bring them back. Needs the `write` scope. */
    delete: { parameters: { path: { node_id: string; }; }; responses: { 204: {}; }; };
    /** Rename a node or correct its type. Its edges and evidence stay. Needs the `write` scope. */
    patch: {
      parameters: { path: { node_id: string; }; };
      requestBody?: { content: { "application/json": components["schemas"]["PatchedNodeEditInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["NodeDetailOut"]; }; }; };
    };
  };
  "/graph/nodes/{node_id}/merge": {
    /** Merge this node into another of the same graph, with its spellings, edges and evidence. Needs the `write` scope. */
    post: { parameters: { path: { node_id: string; }; }; requestBody: { content: { "application/json": components["schemas"]["NodeMergeInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["NodeDetailOut"]; }; }; }; };
  };
  "/graph/pause": {
    /** Stop building this tenant's graphs. Data and queued work are kept, and embedding goes on. Needs the `admin` scope. */
    post: { responses: { 200: { content: { "application/json": components["schemas"]["PausedOut"]; }; }; }; };
  };
  "/graph/query": {
    /** Facts in the subject's and the shared graph, up to `depth` steps on from `from`, or back from `to`. Needs the `read` scope. */
    post: { requestBody?: { content: { "application/json": components["schemas"]["PatternInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["GraphOut"]; }; }; }; };
  };
  "/graph/reextract": {
    /** Read stored text again, with the tenant's present extractor. The work yields to live writes. Needs the `admin` scope. */
    post: { requestBody?: { content: { "application/json": components["schemas"]["ReextractInRequest"]; }; }; responses: { 202: { content: { "application/json": components["schemas"]["ReextractOut"]; }; }; }; };
  };
  "/graph/reset": {
    /** Delete all of this tenant's graphs, and their queued work. Messages and memories stay. Needs the `admin` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["ResetInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["ResetOut"]; }; }; }; };
  };
  "/graph/resume": {
    /** Go on building this tenant's graphs. Needs the `admin` scope. */
    post: { responses: { 200: { content: { "application/json": components["schemas"]["PausedOut"]; }; }; }; };
  };
  "/graph/settings": {
    /** Needs the `read` scope. */
    get: { responses: { 200: { content: { "application/json": components["schemas"]["GraphSettingsOut"]; }; }; }; };
    /** Set up LLM extraction, and the tenant's own types. A list replaces the one before. Needs the `admin` scope. */
    patch: { requestBody?: { content: { "application/json": components["schemas"]["PatchedGraphSettingsInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["GraphSettingsOut"]; }; }; }; };
  };
  "/graph/stats": {
    /** How each worker is doing on this tenant's jobs, and the size of its graphs. Needs the `read` scope. */
    get: { responses: { 200: { content: { "application/json": components["schemas"]["StatsOut"]; }; }; }; };
  };
  "/jobs/{job_id}": {
    /** How a write's background work stands. A finished job is kept for seven days. Needs the `read` scope. */
    get: { parameters: { path: { job_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["JobOut"]; }; }; }; };
  };
  "/jobs/{job_id}/retry": {
    /** Give a dead job three more tries. Needs the `admin` scope. */
    post: { parameters: { path: { job_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["JobOut"]; }; }; }; };
  };
  "/keys": {
    /** The tenant's API keys, without their secrets. Needs the `admin` scope. */
    get: {
      parameters: {
        query?: {
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["KeyOutPage"]; }; }; };
    };
    /** Make a key with some of the calling key's scopes. Needs the `admin` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["KeyInRequest"]; }; }; responses: { 201: { content: { "application/json": components["schemas"]["NewKeyOut"]; }; }; }; };
  };
  "/keys/{key_id}": {
    /** Revoke a key, at once. Needs the `admin` scope. */
    delete: { parameters: { path: { key_id: string; }; }; responses: { 204: {}; }; };
  };
  "/memories": {
    /** One subject's memories, or the shared ones, newest first. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          agent_id?: string;
          category?: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
          /** A JSON object that the metadata must contain. */
          metadata?: string;
          scope?: "user" | "shared";
          since?: string;
          type?: "long_term" | "episodic" | "semantic";
          until?: string;
          /** Required unless `scope` is "shared"; a write then records it as contributor. */
          user_id?: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["MemoryOutPage"]; }; }; };
    };
    /** Scrub and save one statement. An exact repeat answers 200 with the existing memory. Needs the `write` scope. */
    post: {
      requestBody: { content: { "application/json": components["schemas"]["MemoryInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["SavedMemoryOut"]; }; }; 201: { content: { "application/json": components["schemas"]["SavedMemoryOut"]; }; }; };
    };
    /** Delete one subject's memories, or those that pass the filters. Their messages stay. Needs the `write` scope. */
    delete: {
      parameters: {
        query: {
          agent_id?: string;
          category?: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
          /** A JSON object that the metadata must contain. */
          metadata?: string;
          since?: string;
          type?: "long_term" | "episodic" | "semantic";
          until?: string;
          user_id: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["DeletedOut"]; }; }; };
    };
  };
  "/memories/{memory_id}": {
    /** Needs the `read` scope. */
    get: { parameters: { path: { memory_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["MemoryOut"]; }; }; }; };
    /** Delete the memory, its history, and the facts that rested on it alone. Needs the `write` scope. */
    delete: { parameters: { path: { memory_id: string; }; }; responses: { 204: {}; }; };
    /** Edit a memory, keeping what it was as history. Its facts are drawn again from the new text. Needs the `write` scope. */
    patch: {
      parameters: { path: { memory_id: string; }; };
      requestBody?: { content: { "application/json": components["schemas"]["PatchedMemoryInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["SavedMemoryOut"]; }; }; };
    };
  };
  "/memories/{memory_id}/history": {
    /** Each version of the memory, oldest first. The last is the current one. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
        };
        path: { memory_id: string; };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["VersionOutPage"]; }; }; };
    };
  };
  "/messages": {
    /** Scrub and store some turns of a conversation, and queue them for embedding and the graph. Needs the `write` scope. */
    post: {
      requestBody: { content: { "application/json": components["schemas"]["MessagesInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["MessagesOut"]; }; }; 202: { content: { "application/json": components["schemas"]["MessagesOut"]; }; }; };
    };
  };
  "/messages/{message_id}": {
    /** Delete the message, and the facts that rested on it alone. Needs the `write` scope. */
    delete: { parameters: { path: { message_id: string; }; }; responses: { 204: {}; }; };
  };
  "/models": {
    /** The agents, as OpenAI lists its models. Needs the `read` scope. */
    get: { responses: { 200: { content: { "application/json": components["schemas"]["ModelListOut"]; }; }; }; };
  };
  "/models/{name}": {
    /** Needs the `read` scope. */
    get: { parameters: { path: { name: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["ModelOut"]; }; }; }; };
  };
  "/pii/scrub": {
    /** Try the tenant's scrubbing policy on some text. Nothing is stored. Needs the `read` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["ScrubInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["ScrubOut"]; }; }; }; };
  };
  "/privacy-requests": {
    /** Privacy requests, by due date. Needs the `erase` scope. */
    get: {
      parameters: {
        query?: {
          /** Follow `next` rather than setting this. */
          cursor?: string;
          kind?: "erasure" | "access";
          limit?: number;
          reference?: string;
          status?: "received" | "verified" | "approved" | "running" | "completed" | "failed" | "denied" | "cancelled";
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["RequestOutPage"]; }; }; };
    };
    /** Record a request, for a `user_id` or for an `identifier`. Needs the `erase` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["RequestInRequest"]; }; }; responses: { 201: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; }; };
  };
  "/privacy-requests/{request_id}": {
    /** The request. Once it is completed, it has its receipt's fields and a signature of its own. Needs the `erase` scope. */
    get: { parameters: { path: { request_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; }; };
    /** Correct the received date or the law, and with them the due date. Needs the `erase` scope. */
    patch: {
      parameters: { path: { request_id: string; }; };
      requestBody?: { content: { "application/json": components["schemas"]["PatchedRequestEditInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; };
    };
  };
  "/privacy-requests/{request_id}/approve": {
    /** Approve a verified request. Needs the `erase` scope. */
    post: { parameters: { path: { request_id: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["NoteInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; }; };
  };
  "/privacy-requests/{request_id}/cancel": {
    /** Close a request that was withdrawn. Needs the `erase` scope. */
    post: { parameters: { path: { request_id: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["NoteInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; }; };
  };
  "/privacy-requests/{request_id}/deny": {
    /** Refuse the request, with a reason. Needs the `erase` scope. */
    post: { parameters: { path: { request_id: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["ReasonInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; }; };
  };
  "/privacy-requests/{request_id}/export": {
    /** Everything about the person, once the request is verified, and approved if that takes two people. Needs the `erase` scope. */
    post: {
      parameters: { path: { request_id: string; }; };
      requestBody?: { content: { "application/json": components["schemas"]["ExportInRequest"]; }; };
      responses: { 200: { content: { "application/json": { [key: string]: unknown; }; "text/html": string; }; }; };
    };
  };
  "/privacy-requests/{request_id}/extend": {
    /** Extend a GDPR request by up to two months. Needs the `erase` scope. */
    post: { parameters: { path: { request_id: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["ExtendInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; }; };
  };
  "/privacy-requests/{request_id}/preview": {
    /** What erasure would remove, and where other subjects' data names the person. Needs the `erase` scope. */
    post: { parameters: { path: { request_id: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["PreviewInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["PreviewOut"]; }; }; }; };
  };
  "/privacy-requests/{request_id}/receipt": {
    /** The signed receipt of a completed request, for `shirube receipt verify`. Needs the `erase` scope. */
    get: { parameters: { path: { request_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["ReceiptOut"]; }; }; }; };
  };
  "/privacy-requests/{request_id}/run": {
    /** Carry out an approved request, or try a failed one again. Needs the `erase` scope. */
    post: { parameters: { path: { request_id: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["RunRequestInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; }; };
  };
  "/privacy-requests/{request_id}/verify": {
    /** Record who the requester is, or correct that. Needs the `erase` scope. */
    post: { parameters: { path: { request_id: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["VerifyInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["RequestOut"]; }; }; }; };
  };
  "/receipts/public-key": {
    /** The key that checks receipts and audit seals. */
    get: { responses: { 200: { content: { "application/x-pem-file": string; }; }; }; };
  };
  "/responses": {
    /** OpenAI's Responses protocol, with memory. `model` is an agent's name. It needs the `read` scope too. Needs the `write` scope. */
    post: {
      parameters: {
        header?: {
          /** With `false`, recall and answer, but store nothing. An Idempotency-Key is then ignored. */
          "Shirube-Store"?: "false" | "true";
          /** Unless it is empty, the prompt is the app's own, and this acts as `Shirube-Store: false`. */
          "Shirube-Task"?: string;
        };
      };
      requestBody: { content: { "application/json": components["schemas"]["ResponseInRequest"]; }; };
      responses: {
        200: {
          content: {
            "application/json": {
              id: string;
              object: "response";
              created_at: number;
              model: string;
              status: "completed" | "incomplete";
              output: Record<string, unknown>[];
              usage: Record<string, unknown>;
              shirube: Record<string, unknown>;
            };
            "text/event-stream": {
              event?: "error" | "response.created" | "response.in_progress" | "response.completed" | "response.incomplete" | "response.failed" | "response.output_item.added" | "response.output_item.done" | "response.content_part.added" | "response.content_part.done" | "response.reasoning_summary_part.added" | "response.reasoning_summary_part.done" | "response.output_text.delta" | "response.output_text.done" | "response.refusal.delta" | "response.refusal.done" | "response.reasoning_summary_text.delta" | "response.reasoning_summary_text.done" | "response.function_call_arguments.delta" | "response.function_call_arguments.done";
              /** The event as JSON, with its `type` and its `sequence_number`. */
              data: string;
            };
          };
        };
      };
    };
  };
  "/runs": {
    /** The records of runs, newest first, without their text. Failed and cancelled ones are among them. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          agent?: string;
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
          status?: "running" | "completed" | "failed" | "cancelled";
          user_id?: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["RunSummaryOutPage"]; }; }; };
    };
  };
  "/runs/{run_id}": {
    /** One run, scrubbed, with its context and its tool calls. Needs the `read` scope. */
    get: { parameters: { path: { run_id: string; }; }; responses: { 200: { content: { "application/json": components["schemas"]["RunRecordOut"]; }; }; }; };
  };
  "/search": {
    /** The subject's and the shared scope's memories and messages that best match the query, best first. Needs the `read` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["SearchInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["SearchOut"]; }; }; }; };
  };
  "/sessions": {
    /** A subject's sessions, newest first. In the shared scope: those of this `user_id`, or those that have none. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
          scope?: "user" | "shared";
          /** Required unless `scope` is "shared"; a write then records it as contributor. */
          user_id?: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["SessionOutPage"]; }; }; };
    };
  };
  "/sessions/{session_id}": {
    /** Delete the session, its messages, and the facts that rested on them alone. Needs the `write` scope. */
    delete: {
      parameters: {
        query?: {
          scope?: "user" | "shared";
          /** Required unless `scope` is "shared"; a write then records it as contributor. */
          user_id?: string;
        };
        path: { session_id: string; };
      };
      responses: { 204: {}; };
    };
  };
  "/sessions/{session_id}/end": {
    /** End the session's short-term memory. Its messages stay. `user_id` may be in the body or in the query. Needs the `write` scope. */
    post: { parameters: { path: { session_id: string; }; }; requestBody?: { content: { "application/json": components["schemas"]["ScopedRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["SessionOut"]; }; }; }; };
  };
  "/sessions/{session_id}/messages": {
    /** The session's messages, in the order in which they were said. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
          scope?: "user" | "shared";
          /** Only the last 20, and none once the session is not active. */
          short_term?: boolean;
          /** Required unless `scope` is "shared"; a write then records it as contributor. */
          user_id?: string;
        };
        path: { session_id: string; };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["MessageOutPage"]; }; }; };
    };
  };
  "/settings": {
    /** Needs the `admin` scope. */
    get: { responses: { 200: { content: { "application/json": components["schemas"]["SettingsOut"]; }; }; }; };
    /** A new retention period or scrubbing policy applies to what is stored from now on. Needs the `admin` scope. */
    patch: { requestBody?: { content: { "application/json": components["schemas"]["PatchedSettingsInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["SettingsOut"]; }; }; }; };
  };
  "/usage": {
    /** Calls to chat models and the tokens that the provider reported, by day, purpose and model. Needs the `admin` scope. */
    get: {
      parameters: {
        query?: {
          /** The first day. By default, 30 days are given. */
          since?: string;
          /** The last day. By default, today (UTC). */
          until?: string;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["UsageOut"]; }; }; };
    };
  };
  "/users": {
    /** The tenant's subjects, newest first. Needs the `read` scope. */
    get: {
      parameters: {
        query?: {
          /** Follow `next` rather than setting this. */
          cursor?: string;
          limit?: number;
        };
      };
      responses: { 200: { content: { "application/json": components["schemas"]["UserOutPage"]; }; }; };
    };
  };
  "/users/export": {
    /** Everything about the person, under `provided`, `inferred` and `records`. Where a second approver is required, it opens a privacy request and answers 409 until that is approved. Needs the `erase` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["UserExportInRequest"]; }; }; responses: { 200: { content: { "application/json": { [key: string]: unknown; }; "text/html": string; }; }; }; };
  };
  "/users/forget": {
    /** Erase the person from every store. 202 if it is still running, or is waiting for a second approver. Needs the `erase` scope. */
    post: {
      requestBody: { content: { "application/json": components["schemas"]["UserInRequest"]; }; };
      responses: { 200: { content: { "application/json": components["schemas"]["ReceiptOut"]; }; }; 202: { content: { "application/json": components["schemas"]["ReceiptOut"]; }; }; };
    };
  };
  "/users/hold": {
    /** Place or lift a legal hold, which blocks erasure, deletion, overwriting and expiry. Needs the `erase` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["HoldInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["HoldOut"]; }; }; }; };
  };
  "/users/identifiers": {
    /** Say which e-mail addresses, phone numbers and CPFs are this person's. Only keyed hashes are stored. Needs the `write` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["IdentifiersInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["UserOut"]; }; }; }; };
  };
  "/users/lookup": {
    /** Who has this e-mail address, phone number or CPF, and who only mentioned it. Needs the `erase` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["LookupInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["LookupOut"]; }; }; }; };
  };
  "/users/merge": {
    /** Give everything of `user_id` to the subject `into`, as when a visitor logs in. Needs the `write` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["MergeInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["MergeOut"]; }; }; }; };
  };
  "/users/preview": {
    /** What erasure would remove, and where other subjects' data names the person. Needs the `erase` scope. */
    post: { requestBody: { content: { "application/json": components["schemas"]["UserPreviewInRequest"]; }; }; responses: { 200: { content: { "application/json": components["schemas"]["PreviewOut"]; }; }; }; };
  };
}
export interface components {
  schemas: {
    AgentInRequest: {
      name: string;
      instructions: string;
      /** The provider's, by default. */
      model?: string;
      /** The name of one that the administrator set up. */
      provider?: string;
      /** Added to each request to the model, such as reasoning_effort. It replaces them all. */
      options?: { [key: string]: unknown; };
      /** Read and feed the graph. */
      graph?: boolean;
      /** Recall memories and past messages. */
      memory?: boolean;
      /** Give the model the session's latest messages. */
      sessions?: boolean;
      /** Let the model recall, save and query the graph. */
      tools?: boolean;
    };
    AgentOut: {
      id: string;
      name: string;
      instructions: string;
      model: string | null;
      provider: string | null;
      options: { [key: string]: unknown; };
      graph: boolean;
      memory: boolean;
      sessions: boolean;
      tools: boolean;
      created_at: string;
    };
    AgentOutPage: {
      results: components["schemas"]["AgentOut"][];
      next: string | null;
    };
    AuditEventOut: {
      id: string;
      timestamp: string;
      actor: string;
      /** The subject's internal id, as `GET /users` gives it. */
      subject: string | null;
      /** The id at the time. It differs after a merge. */
      recorded_subject: string | null;
      agent_id: string | null;
      action: string;
      entities_found: components["schemas"]["EntityFound"][];
      original_hash: string | null;
      details: { [key: string]: unknown; };
    };
    AuditEventOutPage: {
      results: components["schemas"]["AuditEventOut"][];
      next: string | null;
    };
    ChatCompletionInRequest: {
      /** An agent's name. */
      model: string;
      messages: { [key: string]: unknown; }[];
      /** The subject's user_id. It is not sent to the provider. */
      user?: string;
      /** Read as `user` where that is missing. */
      safety_identifier?: string;
      /** Without it, the session is found from the history that is sent. */
      session_id?: string;
      /** @default false */
      stream?: boolean;
      stream_options?: { [key: string]: boolean | null; };
      /** The first choice is the one stored. */
      n?: number;
      tools?: { [key: string]: unknown; }[];
      audio?: unknown;
      chat_template_kwargs?: unknown;
      frequency_penalty?: unknown;
      function_call?: unknown;
      functions?: unknown;
      logit_bias?: unknown;
      logprobs?: unknown;
      max_completion_tokens?: unknown;
      max_tokens?: unknown;
      metadata?: unknown;
      min_p?: unknown;
      modalities?: unknown;
      moderation?: unknown;
      parallel_tool_calls?: unknown;
      prediction?: unknown;
      presence_penalty?: unknown;
      prompt_cache_key?: unknown;
      prompt_cache_options?: unknown;
      prompt_cache_retention?: unknown;
      reasoning?: unknown;
      reasoning_effort?: unknown;
      repeat_last_n?: unknown;
      repeat_penalty?: unknown;
      repetition_penalty?: unknown;
      response_format?: unknown;
      seed?: unknown;
      service_tier?: unknown;
      stop?: unknown;
      store?: unknown;
      temperature?: unknown;
      thinking?: unknown;
      tool_choice?: unknown;
      top_k?: unknown;
      top_logprobs?: unknown;
      top_p?: unknown;
      typical_p?: unknown;
      verbosity?: unknown;
      web_search_options?: unknown;
    };
    CheckpointBodyInRequest: {
      v: number;
      /** Later checkpoints have ids that sort later. */
      id: string;
      ts: string;
      /** The whole state. */
      channel_values: { [key: string]: unknown; };
      channel_versions?: { [key: string]: unknown; };
      versions_seen?: { [key: string]: { [key: string]: unknown; }; };
      updated_channels?: string[] | null;
    };
    CheckpointInRequest: {
      user_id: string;
      /** Your own id for the thread, unique per subject. */
      thread_id: string;
      /** Empty, except in a subgraph. @default */
      checkpoint_ns?: string;
      /** From the read that began this run. A 409 if its subject was erased since. */
      read_at?: string;
      parent_id?: string;
      checkpoint: components["schemas"]["CheckpointBodyInRequest"];
      metadata?: { [key: string]: unknown; };
    };
    CheckpointOut: {
      thread_id: string;
      checkpoint_ns: string;
      checkpoint_id: string;
      created_at: string;
      expires_at: string | null;
      parent_id: string | null;
      checkpoint: { [key: string]: unknown; };
      metadata: { [key: string]: unknown; };
      writes: components["schemas"]["PendingWriteOut"][];
    };
    CheckpointsOut: {
      results: components["schemas"]["CheckpointOut"][];
      next: string | null;
      /** Send it with what the run goes on to save. */
      read_at: string;
    };
    ContextInRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      /** Only these types of memory. Messages are episodic. */
      types?: ("long_term" | "episodic" | "semantic")[];
      /** Only what was stored with this agent_id. */
      agent_id?: string;
      /** Only what was said at or after this ISO 8601 time. */
      since?: string;
      /** Only what was said at or before this ISO 8601 time. */
      until?: string;
      /** Only results whose metadata contains this. */
      metadata?: { [key: string]: unknown; };
      /** When the question is asked, for reading "yesterday". By default, now. */
      now?: string;
      /** An IANA name, such as America/Sao_Paulo. Dates are read and shown in it. */
      timezone?: string;
      /** If empty, the context is an overview of the subject. @default */
      query?: string;
      /** Adds this session's latest messages: its short-term memory. */
      session_id?: string;
      /** @default 1000 */
      max_tokens?: number;
      include?: ("graph" | "memories" | "messages")[];
      /** Whether to start with the standing profile. The default is the tenant's. */
      profile?: boolean;
    };
    ContextOut: {
      /** Ready for a system prompt. */
      context: string;
      /** An estimate that errs high. */
      tokens: number;
      facts: components["schemas"]["FactOut"][];
      items: components["schemas"]["ItemOut"][];
      /** A code for each fallback or cut that shaped this answer. */
      warnings: string[];
    };
    DeadJobOut: {
      id: string;
      error: string;
    };
    DeletedOut: { deleted: number; };
    DocumentInRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      /** Answer once it is searchable and in the graph, or after 30 s. @default false */
      wait?: boolean;
      /** History from elsewhere: it yields to live work, and cannot bring back an erased person. @default false */
      imported?: boolean;
      /** The same name in the same scope replaces the document. */
      name: string;
      /** Markdown or plain text. */
      content: string;
      /** Every section gets it too. */
      metadata?: { [key: string]: unknown; };
    };
    DocumentOut: {
      id: string;
      name: string;
      scope: "user" | "shared";
      metadata: { [key: string]: unknown; };
      section_count: number;
      created_at: string;
      updated_at: string;
    };
    DocumentOutPage: {
      results: components["schemas"]["DocumentOut"][];
      next: string | null;
    };
    EdgeDetailOut: {
      id: string;
      type: string;
      scope: "user" | "shared";
      properties: { [key: string]: unknown; };
      confidence: number;
      mentions: number;
      pinned: boolean;
      valid_from: string;
      valid_to: string | null;
      /** Times that it held before, if it ended and came back. */
      earlier: components["schemas"]["Period"][];
      /** The latest 100. */
      evidence: components["schemas"]["EvidenceOut"][];
      from: string;
      to: string;
    };
    EdgeOut: {
      id: string;
      type: string;
      scope: "user" | "shared";
      properties: { [key: string]: unknown; };
      confidence: number;
      mentions: number;
      pinned: boolean;
      valid_from: string;
      valid_to: string | null;
      /** Times that it held before, if it ended and came back. */
      earlier: components["schemas"]["Period"][];
      from: string;
      to: string;
    };
    EdgeTypeIn: {
      name: string;
      /** A new one ends the last. */
      one_at_a_time?: boolean;
      /** Stating either type ends the other. */
      contradicts?: string | null;
      /** It decays slowly. */
      stable?: boolean;
      /** The LLM extractor is told this. */
      description?: string;
    };
    EdgeTypeInRequest: {
      name: string;
      /** A new one ends the last. */
      one_at_a_time?: boolean;
      /** Stating either type ends the other. */
      contradicts?: string | null;
      /** It decays slowly. */
      stable?: boolean;
      /** The LLM extractor is told this. */
      description?: string;
    };
    EntityFound: {
      type: string;
      score: number;
    };
    EntityInRequest: {
      type: string;
      /** For a Person, "@user" means the subject or the contributor. */
      name: string;
    };
    EntityOut: {
      type: string;
      score: number;
      /** In characters of the text that was sent. */
      start: number;
      end: number;
    };
    Error: { error: components["schemas"]["ErrorDetail"]; request_id: string; };
    ErrorDetail: { code: string; message: string; fields?: { [key: string]: string[]; }; };
    EvidenceOut: {
      id: string;
      type: string;
      /** Such as "wife" for RELATED_TO. */
      detail: string | null;
      /** False if it says that the fact has ended. */
      holds: boolean;
      /** Null if there is no source, or it has expired. */
      quote: string | null;
      speaker: string | null;
      said_at: string;
      /** When the fact began or ended, if that was said. */
      happened_at: string | null;
      extractor: string;
      confidence: number;
      rejected_at: string | null;
      from: string;
      to: string | null;
      /** Its `kind` and `id`. */
      source: { [key: string]: unknown; } | null;
    };
    ExportInRequest: {
      /** `html` is a page for the person to read. @default json */
      format?: "json" | "html";
    };
    ExtendInRequest: {
      /** Needed unless `reason_code` says why. */
      reason?: string;
      /** It outlives `reason`. */
      reason_code?: "complex" | "many_requests" | "other";
      months?: number;
    };
    FactEnd: {
      id: string;
      type: string;
      name: string;
    };
    FactInRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      type: string;
      /** Such as "wife" for RELATED_TO. */
      detail?: string;
      /** It does not decay, and nothing said in a chat can end it. */
      pinned?: boolean;
      from: components["schemas"]["EntityInRequest"];
      to: components["schemas"]["EntityInRequest"];
    };
    FactOut: {
      id: string;
      type: string;
      scope: "user" | "shared";
      properties: { [key: string]: unknown; };
      confidence: number;
      mentions: number;
      pinned: boolean;
      valid_from: string;
      valid_to: string | null;
      /** Times that it held before, if it ended and came back. */
      earlier: components["schemas"]["Period"][];
      from: components["schemas"]["FactEnd"];
      to: components["schemas"]["FactEnd"];
    };
    FlushInRequest: {
      /** Seconds. @default 30 */
      timeout?: number;
    };
    FlushOut: {
      status: "done" | "pending";
      /** Jobs left, by worker. */
      remaining: { [key: string]: number; };
      /** Jobs that have failed three times. They are not waited for. */
      dead: number;
    };
    /** Takes the fields that an export has but that are derived again, and passes them over. */
    GraphFileRequest: {
      format?: "shirube-graph";
      version?: number;
      nodes: unknown[];
      edges: unknown[];
      /** If it is there, edges are derived from it. */
      statements?: unknown[];
    };
    GraphOut: { nodes: components["schemas"]["NodeOut"][]; edges: components["schemas"]["EdgeOut"][]; truncated: boolean; };
    GraphSettingsOut: {
      llm_extraction?: boolean;
      /** SHIRUBE_CHAT_MODEL by default. */
      llm_model?: string;
      /** What the LLM should keep or leave out. It is scrubbed, and cannot override skip_categories. */
      llm_instructions?: string;
      /** All of the tenant's own node types. */
      node_types?: string[];
      edge_types?: components["schemas"]["EdgeTypeIn"][];
      built_in_node_types: string[];
      built_in_edge_types: components["schemas"]["EdgeTypeIn"][];
    };
    HitOut: {
      id: string;
      content: string;
      type: "long_term" | "episodic" | "semantic";
      scope: "user" | "shared";
      agent_id: string | null;
      metadata: { [key: string]: unknown; };
      created_at: string;
      expires_at: string | null;
      kind: "memory" | "message";
      score: number;
      explain?: { [key: string]: number; };
      updated_at?: string | null;
      access_count?: number;
      inferred?: boolean;
      extractor?: string | null;
      category?: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
      pinned?: boolean;
      event_date?: string | null;
      /** Empty unless it is an inferred memory. */
      sources: string[];
      replaces?: string | null;
      replaces_all?: string[];
      replaced_by?: string | null;
      document_id?: string | null;
      role?: "user" | "assistant" | "system" | "tool";
      name?: string | null;
      session_id?: string;
    };
    HoldInRequest: {
      /** False lifts the hold. @default true */
      held?: boolean;
      /** Why, such as a case number. It is scrubbed. */
      reason?: string;
      user_id: string;
    };
    HoldOut: {
      /** The internal id, by which the audit log names the subject. */
      id: string;
      user_id: string;
      created_at: string;
      last_active_at: string;
      legal_hold_since: string | null;
      reason: string | null;
    };
    IdentifiersInRequest: { user_id: string; identifiers: string[]; };
    ImportOut: {
      /** Statements. */
      added: number;
      already_there: number;
      /** Statements skipped because they are from before their person was erased. */
      erased: number;
      /** Rows that were skipped, such as "edges.3", and why. */
      problems: { [key: string]: string; };
    };
    ItemOut: {
      id: string;
      content: string;
      type: "long_term" | "episodic" | "semantic";
      scope: "user" | "shared";
      agent_id: string | null;
      metadata: { [key: string]: unknown; };
      created_at: string;
      expires_at: string | null;
      kind: "memory" | "message";
      score: number;
      explain?: { [key: string]: number; };
      updated_at?: string | null;
      access_count?: number;
      inferred?: boolean;
      extractor?: string | null;
      category?: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
      pinned?: boolean;
      event_date?: string | null;
      /** Empty unless it is an inferred memory. */
      sources: string[];
      replaces?: string | null;
      replaces_all?: string[];
      replaced_by?: string | null;
      document_id?: string | null;
      role?: "user" | "assistant" | "system" | "tool";
      name?: string | null;
      session_id?: string;
      /** It is in the standing profile. */
      standing: boolean;
    };
    JobOut: {
      id: string;
      status: "queued" | "running" | "done" | "dead";
      /** Where it is waiting, or where it died. */
      stage: string;
      tries: number;
      error: string | null;
      /** The local extractor read some or all of it in the model's place. */
      fallback: boolean;
      fallback_cause: string | null;
    };
    KeyInRequest: {
      name: string;
      scopes: ("read" | "write" | "share" | "erase" | "admin")[];
      expires_at?: string;
      /** Bind the key to this subject. It then works only at /mcp. */
      user_id?: string;
    };
    KeyOut: {
      id: string;
      name: string;
      prefix: string;
      scopes: ("read" | "write" | "share" | "erase" | "admin")[];
      /** The subject that the key is bound to. */
      user_id: string | null;
      created_at: string;
      expires_at: string | null;
      revoked_at: string | null;
      /** As in the audit log: user:ID, key:ID or system. Null if unknown. */
      created_by: string | null;
      /** To within a minute. Null if no use has been recorded. */
      last_used_at: string | null;
    };
    KeyOutPage: {
      results: components["schemas"]["KeyOut"][];
      next: string | null;
    };
    LookupInRequest: { identifier: string; };
    LookupOut: {
      results: components["schemas"]["MatchOut"][];
      next: string | null;
    };
    MatchOut: {
      user_id: string;
      match: "merged" | "registered" | "user_id" | "similar" | "mentioned";
    };
    MemoryInRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      agent_id?: string;
      /** Answer once it is searchable and in the graph, or after 30 s. @default false */
      wait?: boolean;
      /** History from elsewhere: it yields to live work, and cannot bring back an erased person. @default false */
      imported?: boolean;
      content: string;
      /** `long_term` by default. */
      type?: "long_term" | "episodic" | "semantic";
      metadata?: { [key: string]: unknown; };
      created_at?: string;
      /** By default, the tenant's retention. In an edit, null means never. */
      expires_at?: string | null;
      /** By default, it is assigned from the text. */
      category?: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
      pinned?: boolean;
      /** By default, the day that the text speaks of. Null means none. */
      event_date?: string | null;
      /** Memories of the same subject that this makes untrue. In an edit, the whole list. */
      replaces?: string | string[];
    };
    MemoryOut: {
      id: string;
      content: string;
      type: "long_term" | "episodic" | "semantic";
      scope: "user" | "shared";
      agent_id: string | null;
      metadata: { [key: string]: unknown; };
      created_at: string;
      expires_at: string | null;
      updated_at: string | null;
      access_count: number;
      /** An extractor drew it from a message. */
      inferred: boolean;
      extractor: string | null;
      category: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
      pinned: boolean;
      /** The day that the text speaks of, if it names one. */
      event_date: string | null;
      /** The stored messages that an inferred memory came from. */
      sources: string[];
      /** The memory that this one replaced. Of several, the latest. */
      replaces: string | null;
      replaces_all: string[];
      /** Null while the memory is current. */
      replaced_by: string | null;
      /** The document that it is a section of. */
      document_id: string | null;
    };
    MemoryOutPage: {
      results: components["schemas"]["MemoryOut"][];
      next: string | null;
    };
    MentionOut: {
      store: string;
      id: string;
      /** The internal id of whoever's data it is. */
      subject: string;
      scope: string;
      user_id: string | null;
      excerpt: string | null;
    };
    MergeInRequest: { user_id: string; into: string; };
    MergeOut: {
      /** The internal id, by which the audit log names the subject. */
      id: string;
      user_id: string;
      created_at: string;
      last_active_at: string;
      legal_hold_since: string | null;
      moved: { [key: string]: number; };
    };
    MessageInRequest: {
      role: "user" | "assistant" | "system" | "tool";
      content: string;
      /** Who spoke, if several people do. */
      name?: string;
      /** When it was said. Now, by default. */
      created_at?: string;
      metadata?: { [key: string]: unknown; };
    };
    MessageOut: {
      id: string;
      content: string;
      type: "long_term" | "episodic" | "semantic";
      scope: "user" | "shared";
      agent_id: string | null;
      metadata: { [key: string]: unknown; };
      created_at: string;
      expires_at: string | null;
      role: "user" | "assistant" | "system" | "tool";
      name: string | null;
      session_id: string;
    };
    MessageOutPage: {
      results: components["schemas"]["MessageOut"][];
      next: string | null;
    };
    MessagesInRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      agent_id?: string;
      /** Answer once it is searchable and in the graph, or after 30 s. @default false */
      wait?: boolean;
      /** History from elsewhere: it yields to live work, and cannot bring back an erased person. @default false */
      imported?: boolean;
      messages: components["schemas"]["MessageInRequest"][];
      /** Your own id for the thread. A new session, by default. */
      session_id?: string;
    };
    MessagesOut: {
      /** Null if every message was skipped. */
      job_id: string | null;
      status: "queued" | "running" | "done" | "dead";
      session_id: string | null;
      message_ids: (string | null)[];
      /** Messages from before their subject was erased. Their ids are null. */
      skipped: number;
    };
    ModelListOut: { object: string; data: components["schemas"]["ModelOut"][]; };
    ModelOut: {
      /** The agent's name. */
      id: string;
      object: string;
      created: number;
      owned_by: string;
    };
    NewKeyOut: {
      id: string;
      name: string;
      prefix: string;
      scopes: ("read" | "write" | "share" | "erase" | "admin")[];
      /** The subject that the key is bound to. */
      user_id: string | null;
      created_at: string;
      expires_at: string | null;
      revoked_at: string | null;
      /** As in the audit log: user:ID, key:ID or system. Null if unknown. */
      created_by: string | null;
      /** To within a minute. Null if no use has been recorded. */
      last_used_at: string | null;
      /** Shown once: null when an Idempotency-Key replays the answer. */
      api_key: string | null;
    };
    NodeDetailOut: {
      id: string;
      type: string;
      name: string;
      aliases: string[];
      is_user: boolean;
      scope: "user" | "shared";
      properties: { [key: string]: unknown; };
      confidence: number;
      mentions: number;
      /** The latest 100. */
      evidence: components["schemas"]["EvidenceOut"][];
    };
    NodeMergeInRequest: {
      /** The node that survives. */
      into: string;
    };
    NodeOut: {
      id: string;
      type: string;
      name: string;
      aliases: string[];
      is_user: boolean;
      scope: "user" | "shared";
      properties: { [key: string]: unknown; };
      confidence: number;
      mentions: number;
    };
    NoteInRequest: { note?: string; };
    OpenAiError: { error: components["schemas"]["OpenAiErrorDetail"]; request_id: string; };
    /** A request that is refused for its size has neither `type` nor `param`. */
    OpenAiErrorDetail: { code: string; message: string; type?: string; param?: string | null; fields?: { [key: string]: string[]; }; };
    PatchedAgentInRequest: {
      name?: string;
      instructions?: string;
      /** The provider's, by default. */
      model?: string;
      /** The name of one that the administrator set up. */
      provider?: string;
      /** Added to each request to the model, such as reasoning_effort. It replaces them all. */
      options?: { [key: string]: unknown; };
      /** Read and feed the graph. */
      graph?: boolean;
      /** Recall memories and past messages. */
      memory?: boolean;
      /** Give the model the session's latest messages. */
      sessions?: boolean;
      /** Let the model recall, save and query the graph. */
      tools?: boolean;
    };
    PatchedFactEditInRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      type?: string;
      /** Such as "wife" for RELATED_TO. */
      detail?: string;
      /** It does not decay, and nothing said in a chat can end it. */
      pinned?: boolean;
      /** Ends a fact that was true until then. */
      valid_to?: string;
      properties?: { [key: string]: unknown; };
      from?: components["schemas"]["EntityInRequest"];
      to?: components["schemas"]["EntityInRequest"];
    };
    PatchedGraphSettingsInRequest: {
      llm_extraction?: boolean;
      /** SHIRUBE_CHAT_MODEL by default. */
      llm_model?: string;
      /** What the LLM should keep or leave out. It is scrubbed, and cannot override skip_categories. */
      llm_instructions?: string;
      /** All of the tenant's own node types. */
      node_types?: string[];
      edge_types?: components["schemas"]["EdgeTypeInRequest"][];
    };
    PatchedMemoryInRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      agent_id?: string;
      /** Answer once it is searchable and in the graph, or after 30 s. @default false */
      wait?: boolean;
      /** History from elsewhere: it yields to live work, and cannot bring back an erased person. @default false */
      imported?: boolean;
      content?: string;
      /** `long_term` by default. */
      type?: "long_term" | "episodic" | "semantic";
      metadata?: { [key: string]: unknown; };
      created_at?: string;
      /** By default, the tenant's retention. In an edit, null means never. */
      expires_at?: string | null;
      /** By default, it is assigned from the text. */
      category?: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
      pinned?: boolean;
      /** By default, the day that the text speaks of. Null means none. */
      event_date?: string | null;
      /** Memories of the same subject that this makes untrue. In an edit, the whole list. */
      replaces?: string | string[];
    };
    PatchedNodeEditInRequest: {
      /** In the shared graph, whose word the new name and properties are. */
      user_id?: string;
      name?: string;
      type?: string;
      properties?: { [key: string]: unknown; };
    };
    PatchedRequestEditInRequest: {
      /** `lgpd` for a `pt` tenant, else `gdpr`. */
      law?: "gdpr" | "lgpd";
      /** The due date runs from this day. Today, by default. */
      received_on?: string;
    };
    PatchedSettingsInRequest: {
      /** english, multilingual, openai or local:NAME. A change re-embeds in the background. */
      embedding_model?: string;
      /** Types not to scrub. */
      disabled_types?: ("BANK_ACCOUNT" | "BR_CEP" | "BR_CNH" | "BR_CNPJ" | "BR_CPF" | "BR_PIX_KEY" | "BR_RG" | "CREDIT_CARD" | "DATE_OF_BIRTH" | "DRIVER_LICENSE" | "EMAIL_ADDRESS" | "HEALTH_ID" | "IBAN_CODE" | "ID_NUMBER" | "IP_ADDRESS" | "LICENSE_PLATE" | "LOCATION" | "PASSPORT" | "PASSWORD" | "PERSON" | "PHONE_NUMBER" | "PIN" | "SECRET" | "STREET_ADDRESS" | "TAX_ID" | "US_SSN")[];
      /** These need a spaCy model. */
      enabled_types?: ("LOCATION" | "PERSON")[];
      /** Words that are always removed. */
      deny_terms?: string[];
      /** Values that are never removed. */
      allow_terms?: string[];
      /** With no LLM, keep lasting statements as memories, and extract facts about people's lives. */
      infer_memories?: boolean;
      /** Categories that no extractor keeps, as a memory or as a fact. */
      skip_categories?: ("identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other")[];
      /** Whether a context opens with the standing profile, unless it says. */
      standing_profile?: boolean;
      /** An IANA name, such as America/Sao_Paulo. Dates are read and shown in it. */
      timezone?: string;
      /** Scrub a run's live turn too before it goes to the model. */
      scrub_model_input?: boolean;
      /** Write <EMAIL_ADDRESS_1>, so that two values can be told apart. */
      numbered_placeholders?: boolean;
      /** Whoever verified a privacy request cannot approve it. */
      require_second_approver?: boolean;
      session_idle_hours?: number;
      /** Null keeps it until deleted. */
      episodic_days?: number | null;
      /** Null keeps it until deleted. */
      long_term_days?: number | null;
      /** Null keeps it until deleted. */
      semantic_days?: number | null;
      /** Null keeps it until deleted. */
      audit_days?: number | null;
      /** Null keeps it until deleted. */
      request_note_days?: number | null;
      /** Shown in exports, and not scrubbed. A field that is left out stays, and an empty one is cleared. */
      privacy_notice?: components["schemas"]["PrivacyNoticeInRequest"];
    };
    PatternInRequest: {
      /** The facts that held at this time, with their confidence and pins then. */
      as_of?: string;
      /** The most edges to return. @default 2000 */
      limit?: number;
      /** Without it, only the shared graph is read. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      type?: string;
      /** @default 1 */
      depth?: number;
      /** A name or an alias, or "@user". */
      from?: string;
      /** A name or an alias, or "@user". */
      to?: string;
    };
    PausedOut: { paused: boolean; };
    PendingWriteInRequest: {
      /** At a negative one, a later write replaces. */
      index: number;
      channel: string;
      value: unknown;
    };
    PendingWriteOut: { task_id: string; task_path: string; index: number; channel: string; value: unknown; };
    PendingWritesInRequest: {
      user_id: string;
      /** Your own id for the thread, unique per subject. */
      thread_id: string;
      /** Empty, except in a subgraph. @default */
      checkpoint_ns?: string;
      /** From the read that began this run. A 409 if its subject was erased since. */
      read_at?: string;
      checkpoint_id: string;
      task_id: string;
      /** @default */
      task_path?: string;
      writes: components["schemas"]["PendingWriteInRequest"][];
    };
    PendingWritesOut: { received: number; };
    Period: {
      valid_from: string;
      valid_to: string;
    };
    PlaceOut: {
      thread_id: string;
      checkpoint_ns: string;
      checkpoint_id: string;
      created_at: string;
      expires_at: string | null;
    };
    PreviewInRequest: {
      /** Names to look for in other people's data, besides those that the person gave. */
      names?: string[];
    };
    PreviewOut: {
      counts: { [key: string]: number; };
      /** The same rows, in a few plain groups. */
      groups: { [key: string]: number; };
      /** Other subjects that this user_id was once merged into. They are left out. */
      merges_left: number;
      legal_hold_since: string | null;
      names: string[];
      /** Where other subjects' data names the person. Erasure leaves these. */
      mentions: components["schemas"]["MentionOut"][];
      truncated: boolean;
    };
    PrivacyNoticeIn: {
      /** The legal name of the organisation that is responsible for the data. */
      controller?: string;
      /** Where people write about their data, and your data protection officer. */
      contact?: string;
      /** What you use the data for, and on which legal basis. */
      purposes?: string;
      /** Who else gets it, such as a model provider, and any transfer abroad. */
      recipients?: string;
      /** Where the data comes from, such as your app's chat or your customer records. */
      source?: string;
      /** Whether software decides anything about people, and how. */
      automated_decisions?: string;
      /** Added to the periods in your settings. Mention backups here. */
      retention?: string;
      /** Added to the rights that the law gives. Say how to use them. */
      rights?: string;
      /** The authority to which people can complain. */
      authority?: string;
    };
    PrivacyNoticeInRequest: {
      /** The legal name of the organisation that is responsible for the data. */
      controller?: string;
      /** Where people write about their data, and your data protection officer. */
      contact?: string;
      /** What you use the data for, and on which legal basis. */
      purposes?: string;
      /** Who else gets it, such as a model provider, and any transfer abroad. */
      recipients?: string;
      /** Where the data comes from, such as your app's chat or your customer records. */
      source?: string;
      /** Whether software decides anything about people, and how. */
      automated_decisions?: string;
      /** Added to the periods in your settings. Mention backups here. */
      retention?: string;
      /** Added to the rights that the law gives. Say how to use them. */
      rights?: string;
      /** The authority to which people can complain. */
      authority?: string;
    };
    ReasonInRequest: {
      /** Needed unless `reason_code` says why. */
      reason?: string;
      /** It outlives `reason`. */
      reason_code?: "identity_not_shown" | "legal_obligation" | "legal_claims" | "public_interest" | "rights_of_others" | "unfounded_or_excessive" | "other";
    };
    ReasoningInRequest: {
      effort?: string;
      /** It changes nothing. */
      summary?: "auto" | "concise" | "detailed";
    };
    ReceiptOut: {
      id: string;
      /** The id's first eight characters, to quote to the person. */
      reference: string;
      tenant: string;
      kind: "erasure" | "access";
      law: "gdpr" | "lgpd";
      status: "received" | "verified" | "approved" | "running" | "completed" | "failed" | "denied" | "cancelled";
      received_on: string;
      due_on: string;
      /** A due date was missed, even if it was moved afterwards. */
      late: boolean;
      completed_at: string | null;
      subject_found: boolean;
      /** How many subjects it covers. */
      subjects: number;
      /** Rows, by store. */
      erased: { [key: string]: number; };
      /** Rows erased, or for access held, in a few plain groups. */
      groups: { [key: string]: number; };
      /** Rows that a second scan found. */
      remaining: number | null;
      /** Subjects that matched and are not covered, other than by a mention. Null if that was not counted. */
      matches_left_out: number | null;
      /** Of those, subjects that this user_id was once merged into. Null if that was not counted. */
      merges_left: number | null;
      /** Rows that arrived after the last preview or export. Null if that was not counted. */
      unreviewed: number | null;
      /** What was done to other people's rows. */
      touched: { [key: string]: number; } | null;
      /** How many names of the person's were looked for. Null if that was not counted. */
      names_searched: number | null;
      /** Other people's rows that still name the person. Null if that was not counted. */
      mentions_remaining: number | null;
      /** Other people's rows that still quote the person's shared text. Null if that was not counted. */
      quotes_remaining: number | null;
      format?: string;
      version?: number;
      /** Ed25519, over every other field. Only once it is completed. */
      signature?: string;
    };
    ReembeddingOut: {
      /** The model that searches use for now. */
      searching_with: string;
      /** Passages that have a vector from the chosen model. */
      done: number;
      total: number;
      /** The oldest few. */
      dead_jobs: components["schemas"]["DeadJobOut"][];
    };
    ReextractInRequest: {
      /** Only this job's messages or memory. */
      job_id?: string;
      /** Only this subject's. */
      user_id?: string;
      /** `all` is every subject, and the shared scope. @default user */
      scope?: "user" | "shared" | "all";
      /** Only jobs that fell back and have not been redone. @default false */
      fallbacks_only?: boolean;
    };
    ReextractOut: {
      /** Null if there was nothing to read. */
      job_id: string | null;
      /** How many messages, memories and failed summaries were queued. */
      sources: number;
    };
    RemnantOut: {
      kind: "mention" | "quote";
      store: string;
      id: string;
    };
    RequestInRequest: {
      note?: string;
      /** `lgpd` for a `pt` tenant, else `gdpr`. */
      law?: "gdpr" | "lgpd";
      /** The due date runs from this day. Today, by default. */
      received_on?: string;
      kind: "erasure" | "access";
      user_id?: string;
      /** An e-mail address, phone number or CPF. */
      identifier?: string;
    };
    RequestOut: {
      id: string;
      /** The id's first eight characters, to quote to the person. */
      reference: string;
      tenant: string;
      kind: "erasure" | "access";
      law: "gdpr" | "lgpd";
      status: "received" | "verified" | "approved" | "running" | "completed" | "failed" | "denied" | "cancelled";
      received_on: string;
      due_on: string;
      /** A due date was missed, even if it was moved afterwards. */
      late: boolean;
      completed_at: string | null;
      subject_found: boolean;
      /** How many subjects it covers. */
      subjects: number;
      /** Rows, by store. */
      erased: { [key: string]: number; };
      /** Rows erased, or for access held, in a few plain groups. */
      groups: { [key: string]: number; };
      /** Rows that a second scan found. */
      remaining: number | null;
      /** Subjects that matched and are not covered, other than by a mention. Null if that was not counted. */
      matches_left_out: number | null;
      /** Of those, subjects that this user_id was once merged into. Null if that was not counted. */
      merges_left: number | null;
      /** Rows that arrived after the last preview or export. Null if that was not counted. */
      unreviewed: number | null;
      /** What was done to other people's rows. */
      touched: { [key: string]: number; } | null;
      /** How many names of the person's were looked for. Null if that was not counted. */
      names_searched: number | null;
      /** Other people's rows that still name the person. Null if that was not counted. */
      mentions_remaining: number | null;
      /** Other people's rows that still quote the person's shared text. Null if that was not counted. */
      quotes_remaining: number | null;
      format?: string;
      version?: number;
      /** Ed25519, over every other field. Only once it is completed. */
      signature?: string;
      /** Null until it is known who is meant, and after their erasure. */
      user_id: string | null;
      /** Every subject that it covers. `user_id` is the first. */
      user_ids: string[];
      matches: components["schemas"]["MatchOut"][];
      legal_hold_since: string | null;
      /** It is open, and late. */
      overdue: boolean;
      /** A due date that had passed when it was moved. */
      missed_on: string | null;
      error: string | null;
      steps: components["schemas"]["StepOut"][];
      /** Other people's rows that still name or quote an erased person. */
      to_review: components["schemas"]["RemnantOut"][];
    };
    RequestOutPage: {
      results: components["schemas"]["RequestOut"][];
      next: string | null;
    };
    ResetInRequest: {
      /** The tenant's name. */
      confirm: string;
    };
    ResetOut: { removed: { [key: string]: number; }; };
    ResponseInRequest: {
      temperature?: number;
      top_p?: number;
      parallel_tool_calls?: boolean;
      service_tier?: unknown;
      prompt_cache_key?: unknown;
      prompt_cache_options?: unknown;
      prompt_cache_retention?: unknown;
      /** Not served: a 400. */
      background?: unknown;
      /** Not served: a 400. */
      conversation?: unknown;
      /** Not served: a 400. */
      prompt?: unknown;
      /** Not served: a 400. */
      context_management?: unknown;
      /** Not served: a 400. */
      truncation?: unknown;
      /** Not served: a 400. */
      top_logprobs?: unknown;
      /** Not served: a 400. */
      moderation?: unknown;
      /** An agent's name. */
      model: string;
      input?: string | Record<string, unknown>[];
      instructions?: string;
      /** The subject's user_id. It is not sent to the provider. */
      user?: string;
      /** Read as `user` where that is missing. */
      safety_identifier?: string;
      /** Without it, the session is that of the conversation that is continued. */
      session_id?: string;
      previous_response_id?: string;
      /** Whether it can be continued by its id. Memory is stored either way. @default true */
      store?: boolean;
      /** @default false */
      stream?: boolean;
      /** It changes nothing. */
      stream_options?: { [key: string]: unknown; };
      tools?: { [key: string]: unknown; }[];
      tool_choice?: ("auto" | "none" | "required") | Record<string, unknown>;
      /** It counts only hosted tools, so it changes nothing. */
      max_tool_calls?: number;
      max_output_tokens?: number;
      text?: components["schemas"]["TextInRequest"];
      reasoning?: components["schemas"]["ReasoningInRequest"];
      include?: "reasoning.encrypted_content"[];
      /** Repeated, and not stored. */
      metadata?: { [key: string]: string; };
    };
    RunInRequest: {
      user_id: string;
      prompt: string;
      session_id?: string;
      /** Server-sent events: `delta` and `tool`, then `done` or `error`. @default false */
      stream?: boolean;
    };
    RunOut: {
      id: string;
      output: string;
      /** "recall-only" if no provider is set up. */
      model: string;
      usage: { [key: string]: number; };
      /** Null only if nothing was stored, and none was named. */
      session_id: string | null;
      /** Null only if nothing was stored. */
      job_id: string | null;
      /** A code for each fallback or cut that shaped this answer. */
      warnings: string[];
      context: string;
    };
    RunRecordOut: {
      id: string;
      agent: string;
      /** Null if nothing is stored about the person. */
      user_id: string | null;
      session_id: string | null;
      via: "runs" | "chat_completions" | "responses" | "playground";
      streamed: boolean;
      status: "running" | "completed" | "failed" | "cancelled";
      error: { [key: string]: string; } | null;
      provider: string | null;
      model: string;
      model_calls: number;
      usage: { [key: string]: number; };
      /** In milliseconds. */
      timings: { [key: string]: number; };
      /** A code for each fallback or cut that shaped this answer. */
      warnings: string[];
      created_at: string;
      expires_at: string | null;
      /** When something that it may have quoted was deleted. */
      text_removed_at: string | null;
      prompt: string;
      output: string;
      tool_calls: { [key: string]: unknown; }[];
      context: string;
    };
    RunRequestInRequest: {
      /** Go ahead even if data has arrived since the last review. @default false */
      accept_changes?: boolean;
    };
    RunSummaryOut: {
      id: string;
      agent: string;
      /** Null if nothing is stored about the person. */
      user_id: string | null;
      session_id: string | null;
      via: "runs" | "chat_completions" | "responses" | "playground";
      streamed: boolean;
      status: "running" | "completed" | "failed" | "cancelled";
      error: { [key: string]: string; } | null;
      provider: string | null;
      model: string;
      model_calls: number;
      usage: { [key: string]: number; };
      /** In milliseconds. */
      timings: { [key: string]: number; };
      /** A code for each fallback or cut that shaped this answer. */
      warnings: string[];
      created_at: string;
      expires_at: string | null;
      /** When something that it may have quoted was deleted. */
      text_removed_at: string | null;
    };
    RunSummaryOutPage: {
      results: components["schemas"]["RunSummaryOut"][];
      next: string | null;
    };
    SavedDocumentOut: {
      id: string;
      name: string;
      scope: "user" | "shared";
      metadata: { [key: string]: unknown; };
      section_count: number;
      created_at: string;
      updated_at: string;
      /** How many sections are new or changed. */
      added: number;
      /** How many sections of the last version are gone or changed. */
      removed: number;
      /** Null if nothing had to be queued. */
      job_id: string | null;
      /** The job's status. */
      status: "queued" | "running" | "done" | "dead" | null;
    };
    SavedMemoryOut: {
      id: string;
      content: string;
      type: "long_term" | "episodic" | "semantic";
      scope: "user" | "shared";
      agent_id: string | null;
      metadata: { [key: string]: unknown; };
      created_at: string;
      expires_at: string | null;
      updated_at: string | null;
      access_count: number;
      /** An extractor drew it from a message. */
      inferred: boolean;
      extractor: string | null;
      category: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
      pinned: boolean;
      /** The day that the text speaks of, if it names one. */
      event_date: string | null;
      /** The stored messages that an inferred memory came from. */
      sources: string[];
      /** The memory that this one replaced. Of several, the latest. */
      replaces: string | null;
      replaces_all: string[];
      /** Null while the memory is current. */
      replaced_by: string | null;
      /** The document that it is a section of. */
      document_id: string | null;
      /** Null if nothing had to be queued. */
      job_id: string | null;
      /** The job's status. */
      status: "queued" | "running" | "done" | "dead" | null;
    };
    ScopedRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
    };
    ScrubInRequest: { text: string; };
    ScrubOut: { text: string; entities: components["schemas"]["EntityOut"][]; };
    SearchInRequest: {
      /** Required unless `scope` is "shared"; a write then records it as contributor. */
      user_id?: string;
      /** @default user */
      scope?: "user" | "shared";
      /** Only these types of memory. Messages are episodic. */
      types?: ("long_term" | "episodic" | "semantic")[];
      /** Only what was stored with this agent_id. */
      agent_id?: string;
      /** Only what was said at or after this ISO 8601 time. */
      since?: string;
      /** Only what was said at or before this ISO 8601 time. */
      until?: string;
      /** Only results whose metadata contains this. */
      metadata?: { [key: string]: unknown; };
      /** When the question is asked, for reading "yesterday". By default, now. */
      now?: string;
      /** An IANA name, such as America/Sao_Paulo. Dates are read and shown in it. */
      timezone?: string;
      query: string;
      /** @default 10 */
      limit?: number;
      kinds?: ("memory" | "message")[];
      /** Only memories have one. */
      category?: "identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other";
      min_score?: number;
      /** Add the parts of each score. @default false */
      explain?: boolean;
    };
    SearchOut: {
      results: components["schemas"]["HitOut"][];
      /** A code for each fallback or cut that shaped this answer. */
      warnings: string[];
    };
    SectionOut: {
      /** The id of its memory. */
      id: string;
      /** The first line is its heading path. */
      content: string;
    };
    SessionOut: {
      id: string;
      /** The same as `id`. */
      session_id: string;
      scope: "user" | "shared";
      /** False once it has ended or idled. */
      active: boolean;
      created_at: string;
      last_active_at: string;
      ended_at: string | null;
    };
    SessionOutPage: {
      results: components["schemas"]["SessionOut"][];
      next: string | null;
    };
    SettingsOut: {
      /** english, multilingual, openai or local:NAME. A change re-embeds in the background. */
      embedding_model: string;
      /** Types not to scrub. */
      disabled_types: ("BANK_ACCOUNT" | "BR_CEP" | "BR_CNH" | "BR_CNPJ" | "BR_CPF" | "BR_PIX_KEY" | "BR_RG" | "CREDIT_CARD" | "DATE_OF_BIRTH" | "DRIVER_LICENSE" | "EMAIL_ADDRESS" | "HEALTH_ID" | "IBAN_CODE" | "ID_NUMBER" | "IP_ADDRESS" | "LICENSE_PLATE" | "LOCATION" | "PASSPORT" | "PASSWORD" | "PERSON" | "PHONE_NUMBER" | "PIN" | "SECRET" | "STREET_ADDRESS" | "TAX_ID" | "US_SSN")[];
      /** These need a spaCy model. */
      enabled_types: ("LOCATION" | "PERSON")[];
      /** Words that are always removed. */
      deny_terms: string[];
      /** Values that are never removed. */
      allow_terms: string[];
      /** With no LLM, keep lasting statements as memories, and extract facts about people's lives. */
      infer_memories: boolean;
      /** Categories that no extractor keeps, as a memory or as a fact. */
      skip_categories: ("identity" | "people" | "health" | "preference" | "instruction" | "work" | "possession" | "plan" | "event" | "sensitive" | "other")[];
      /** Whether a context opens with the standing profile, unless it says. */
      standing_profile: boolean;
      /** An IANA name, such as America/Sao_Paulo. Dates are read and shown in it. */
      timezone: string;
      /** Scrub a run's live turn too before it goes to the model. */
      scrub_model_input: boolean;
      /** Write <EMAIL_ADDRESS_1>, so that two values can be told apart. */
      numbered_placeholders: boolean;
      /** Whoever verified a privacy request cannot approve it. */
      require_second_approver: boolean;
      session_idle_hours: number;
      /** Null keeps it until deleted. */
      episodic_days: number | null;
      /** Null keeps it until deleted. */
      long_term_days: number | null;
      /** Null keeps it until deleted. */
      semantic_days: number | null;
      /** Null keeps it until deleted. */
      audit_days: number | null;
      /** Null keeps it until deleted. */
      request_note_days: number | null;
      /** Shown in exports, and not scrubbed. A field that is left out stays, and an empty one is cleared. */
      privacy_notice: components["schemas"]["PrivacyNoticeIn"];
      name: string;
      language: string;
      /** Null unless the embedding model is being changed. */
      reembedding: components["schemas"]["ReembeddingOut"] | null;
    };
    StageOut: {
      processed: number;
      /** Tries that failed. */
      failed: number;
      retried: number;
      /** Jobs that the local extractor read in the model's place. */
      fallbacks: number;
      /** Facts and memories of the model's that the text did not bear out. */
      dropped: number;
      dead: number;
      /** Jobs that are waiting or running. */
      queued: number;
      oldest_queued_seconds: number | null;
      last_run_at: string | null;
    };
    StatsOut: { embed: components["schemas"]["StageOut"]; extract: components["schemas"]["StageOut"]; relate: components["schemas"]["StageOut"]; maintain: components["schemas"]["StageOut"]; nodes: number; edges: number; paused: boolean; };
    StepOut: {
      step: string;
      actor: string;
      at: string;
      note: string | null;
      reason_code: string | null;
      /** The `old` and `new` value of whatever the step changed. */
      changes: { [key: string]: { [key: string]: unknown; }; };
    };
    TextFormatInRequest: {
      type: "text" | "json_object" | "json_schema";
      name?: string;
      description?: string;
      schema?: { [key: string]: unknown; };
      strict?: boolean;
    };
    TextInRequest: { format?: components["schemas"]["TextFormatInRequest"]; verbosity?: string; };
    UsageDayOut: {
      /** Failed ones too. */
      calls: number;
      prompt_tokens: number;
      completion_tokens: number;
      total_tokens: number;
      day: string;
      purpose: "extraction" | "runs";
      model: string;
    };
    UsageOut: {
      results: components["schemas"]["UsageDayOut"][];
      /** Always null: the period comes whole. */
      next: string | null;
      totals: components["schemas"]["UsageTotalsOut"];
    };
    UsageTotalsOut: {
      /** Failed ones too. */
      calls: number;
      prompt_tokens: number;
      completion_tokens: number;
      total_tokens: number;
    };
    UserExportInRequest: {
      user_id: string;
      /** `html` is a page for the person to read. @default json */
      format?: "json" | "html";
    };
    UserInRequest: { user_id: string; };
    UserOut: {
      /** The internal id, by which the audit log names the subject. */
      id: string;
      user_id: string;
      created_at: string;
      last_active_at: string;
      legal_hold_since: string | null;
    };
    UserOutPage: {
      results: components["schemas"]["UserOut"][];
      next: string | null;
    };
    UserPreviewInRequest: {
      user_id: string;
      /** Names to look for in other people's data, besides those that the person gave. */
      names?: string[];
    };
    VerifyInRequest: {
      note?: string;
      user_id?: string;
      /** Every subject that is the requester, in place of `user_id`. Empty if none is. */
      user_ids?: string[];
    };
    VersionOut: {
      content: string;
      type: "long_term" | "episodic" | "semantic";
      agent_id: string | null;
      metadata: { [key: string]: unknown; };
      written_at: string;
      current: boolean;
    };
    VersionOutPage: {
      results: components["schemas"]["VersionOut"][];
      next: string | null;
    };
    WholeDocumentOut: {
      id: string;
      name: string;
      scope: "user" | "shared";
      metadata: { [key: string]: unknown; };
      section_count: number;
      created_at: string;
      updated_at: string;
      sections: components["schemas"]["SectionOut"][];
    };
  };
}
