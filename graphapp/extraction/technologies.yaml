# Known technologies. An entry is the proper spelling, then any aliases, joined by "|".

# Names that mean the technology wherever they stand.
distinct: >-
  .NET|dotnet|.NET Core, Airflow|Apache Airflow, Airtable, Android, Android Studio, AngularJS, Ansible, Argo CD|ArgoCD,
  ASP.NET, Auth0, AutoCAD, AWS|Amazon Web Services, AWS Lambda, Azure|Microsoft Azure, Azure DevOps, Bazel, BigQuery,
  Bitbucket, C#|csharp|c sharp, C++|cpp, Canva, ChatGPT, CircleCI, ClickHouse, ClickUp, Clojure, Cloudflare,
  CloudFormation, CMake, COBOL, CockroachDB, CouchDB, CSS, CUDA, Databricks, Datadog, dbt, Debian, Deno, DigitalOcean,
  Django, Django REST Framework|DRF, Docker, Docker Compose, Dropbox, Drupal, DuckDB, DynamoDB, EC2,
  Elasticsearch|elastic search, Emacs, Erlang, ESLint, F#|fsharp, FastAPI, Fastify, Figma, Firebase, Firefox, Fortran,
  Git, GitHub, GitHub Actions, GitHub Copilot, GitLab, GitLab CI, Gmail, Godot, Google Cloud|GCP|Google Cloud Platform,
  Google Cloud Run|Cloud Run,
  Google Docs, Google Drive, Google Meet, Google Sheets, Gradle, Grafana, GraphQL, gRPC, Hadoop, Haskell, Heroku, HTML,
  htmx, HubSpot, InfluxDB, IntelliJ IDEA|IntelliJ, iOS, Istio, JavaScript|JS, Jenkins, Jetpack Compose, Jira, jQuery,
  JUnit, Jupyter, Kafka|Apache Kafka, Keras, Keycloak, Kibana, Kotlin, Kubernetes|k8s, LangChain, LangGraph, Laravel,
  LaTeX, Lightroom, Linux, Lua, macOS|mac os|osx, MariaDB, MATLAB, Memcached, Metabase, Microsoft Teams|MS Teams,
  MongoDB|mongo, MySQL, Neo4j, Neovim|nvim, NestJS|Nest.js, Netlify, Next.js|NextJS, nginx, NixOS,
  Node.js|NodeJS|node js|node, npm, NumPy, Nuxt|Nuxt.js, Objective-C|objc, OCaml, OpenSearch, OpenShift, OpenTelemetry,
  PagerDuty, Perl, pgvector, Photoshop, PHP, pnpm, PostgreSQL|Postgres|psql|pgsql|postgre, Power BI|PowerBI, PowerPoint,
  PowerShell, Pulumi, PyCharm, pytest, Python|python3, PyTorch, Qt, QuickBooks, RabbitMQ, React Native, Redis, Redshift,
  Redux, Ruby on Rails|Rails, S3|Amazon S3, Salesforce, Scala, scikit-learn|sklearn, Shopify, SolidWorks, Splunk,
  Spring Boot, SQL, SQL Server|MSSQL, SQLAlchemy, SQLite|sqlite3, SQS, Sublime Text, Supabase, Svelte, SvelteKit,
  SwiftUI, Symfony, Tailwind CSS|Tailwind|tailwindcss, TensorFlow, Terraform, tmux, Trello, Twilio, TypeScript|TS,
  Ubuntu, Unreal Engine, Vercel, Vim, Visual Studio, Vite, VS Code|VSCode|Visual Studio Code, Vue|Vue.js|VueJS,
  WebAssembly|wasm, webpack, WhatsApp, WordPress, Xcode, Zapier, Zendesk, Zig, zsh,
  1Password, Basecamp, Bitwarden, Calendly, Cloud Functions, DaVinci Resolve, DBeaver, Evernote, Fly.io, Gitea,
  Google Analytics, Google Calendar, HAProxy, InDesign, Intercom, Jekyll, Mailchimp, Mercurial, Mixpanel, NATS,
  New Relic, OneDrive, OneNote, Pydantic, Qdrant, Revit, RStudio, SharePoint, SPSS, Stata, Storybook, SVN|Subversion,
  Todoist, Traefik, Travis CI, Vitest, Webflow, WebStorm, Xero

# Names that are also ordinary words or people's names: the wording around them has to point to a technology.
ambiguous: >-
  Angular, Asana, Astro, Bash, Blender, Bootstrap, Bun, C, Cassandra, Celery, Chrome, Confluence, Cursor, Cypress, Dart,
  Discord, Eclipse, Edge, Electron, Elixir, Elm, Excel|Microsoft Excel, Express|Express.js, Fedora, Flask, Flutter, Go|golang,
  Groovy, Helix, Helm, Illustrator, Java, Jest, Julia, Lambda, Linear, Looker, Maven, Miro, Notion, Obsidian, Oracle, Outlook,
  pandas, Playwright, Polars, Postman, Prisma, Prometheus, Puppet, R, React|React.js|ReactJS, Ruby, Rust,
  Safari, SAP, Selenium, Sentry, Sketch, Slack, Snowflake, Solidity, Spark|Apache Spark, Spring, Stripe, Swift, Tableau,
  Telegram, Unity, Windows, Yarn, Zed, Zoom
