# The wording of documents, in English and Portuguese, in lower case and without accents.

# Labels: the start of a line before its colon, a table's column, or a key in a table of two columns.
owner: >-
  owner, owners, owned by, ownership, service owner, technical owner, tech owner, code owner, code owners, primary owner,
  maintainer, maintainers, maintained by, responsible, dri, responsavel, responsaveis, responsavel tecnico, dono, dona,
  donos, proprietario, proprietaria, mantenedor, mantenedora, mantenedores, mantido por
team: >-
  team, teams, squad, owning team, owner team, responsible team, equipe, equipa, equipe responsavel, equipa responsavel,
  time responsavel
dependency: >-
  depends on, depends, dependency, dependencies, deps, relies on, depende de, dependencia, dependencias
dependant: used by, dependents, dependants, required by, usado por, dependentes

# The column that says what a row is about.
service: >-
  service, services, service name, system, component, application, app, project, repo, repository, product, module,
  servico, servicos, sistema, componente, aplicacao, aplicativo, projeto, repositorio, produto, modulo
# A first column whose rows nobody owns in the graph's sense.
not_service: >-
  task, action, action item, item, step, date, week, day, time, environment, env, risk, issue, question, severity, role,
  person, member, employee, engineer, field, key, tarefa, acao, etapa, passo, data, semana, dia, ambiente, risco, pessoa,
  papel, cargo, campo
# A first column that may hold people as well as services.
name: name, nome

# A heading of these words alone names no service.
generic: >-
  a, about, access, alert, alerting, alerts, an, and, api, appendix, architecture, at, backend, background, backup, backups,
  basic, basics, build, call, catalog, catalogue, channel, common, company, components, config, configuration, contact,
  contacts, context, core, dashboards, deploy, deploying, deployment, deployments, description, detail, details,
  development, disaster, docs, downstream, email, endpoints, engineering, environments, escalation, example, examples,
  external, facts, faq, for, general, getting, glance, how, in, incident, incidents, index, info, information,
  infrastructure, installation, internal, intro, introduction, is, issues, it, key, known, links, logging, logs,
  maintenance, meta, metadata, metrics, monitoring, notes, of, on, oncall, operations, ops, other, our, owns, people,
  procedure, procedures, production, purpose, quick, reason, recovery, reference, references, release, releases,
  requirements, resources, response, responsibilities, rollback, runtime, scope, security, setup, sla, slack, slo, slos,
  staging, started, status, steps, summary, support, systems, technical, testing, the, this, to, troubleshooting, upstream,
  usage, value, version, what, who, why,
  alertas, arquitetura, catalogo, como, configuracao, contacto, contactos, contato, contatos, da, das, de, descricao,
  detalhes, do, dos, e, engenharia, geral, gerais, implantacao, incidentes, informacoes, introducao, monitoramento, notas, o,
  operacao, operacoes, plantao, problemas, procedimentos, producao, propriedade, quem, responsabilidade, responsabilidades,
  resumo, reversao, seguranca, sobre, suporte, valor, visao
# A heading with one of these is a topic: "Restarting the workers".
phrase_word: the, a, an, to, how, when, if, is, we, you, your, o, os, as, um, uma, como, quando, se
# What kind of page it is. "billing-api runbook" is about billing-api.
page: runbook, runbooks, handbook, playbook, manual, guide, readme, overview, documentation, wiki, guia, documentacao

# A value that begins with one of these is no name.
nothing: >-
  tbd, tba, tbc, todo, to be, none, no, not, nobody, nothing, n/a, na, null, unknown, unassigned, unowned, vacant, pending,
  see, ask, same, various, everyone, whoever, nenhum, nenhuma, ninguem, nada, nao, sem, a definir, a confirmar, indefinido,
  desconhecido, pendente, ver, veja, todos
# In a name, these show that an owner is a team.
team_word: team, squad, guild, time, equipe, equipa
department: >-
  platform, payments, billing, infra, infrastructure, sre, devops, ops, security, data, core, backend, frontend, mobile,
  growth, search, identity, finance, support, engineering, product, qa, it, analytics, checkout, plataforma, pagamentos,
  dados, seguranca, infraestrutura, financeiro, suporte, engenharia, produto
