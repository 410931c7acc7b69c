# Everyone here is invented.
agent:
  name: assistant
  instructions: You are a helpful assistant. Use what you remember about the user where it helps.
  graph: true
  memory: true
  sessions: true

conversations:
  - user_id: ada
    session_id: first-day
    days_ago: 60
    turns:
      - user: I'm Ada. I am working on Project Shirube using TypeScript. I prefer sci-fi.
      - assistant: Good to meet you, Ada. Where are you based?
      - user: I live in Porto, and I work at Quillon. You can reach me at ada@example.org.
  - user_id: ada
    session_id: the-team
    days_ago: 45
    turns:
      - user: I'm a staff engineer on the platform team. I report to Marta.
      - assistant: Noted. What does the platform team look after?
      - user: The platform team owns Project Beacon. Beacon uses Go and Redis.
      - user: Marta lives in Lisbon. The platform team uses Jenkins.
  - user_id: ada
    session_id: planning
    days_ago: 30
    turns:
      - user: Shirube uses Docker. Shirube depends on MySQL. I use Neovim.
      - assistant: And away from work?
      - user: I love hiking. I like coffee.
  - user_id: ada
    session_id: changes
    days_ago: 14
    turns:
      - user: The platform team no longer uses Jenkins. The platform team uses Terraform.
      - assistant: Has anything else changed?
      - user: Shirube no longer depends on MySQL. I'm still working on Project Shirube, and I love hiking.
  - user_id: ada
    session_id: catching-up
    days_ago: 6
    turns:
      - user: Big news, I moved to Graz. Shirube depends on PostgreSQL now.
      - assistant: Congratulations! Shall I keep our check-ins at nine?
      - user: Please make them later. I can't stand early meetings.
  - user_id: bruno
    session_id: suporte
    days_ago: 20
    turns:
      - user: Oi, meu nome é Bruno. Moro em Manaus e trabalho na Igarapé Digital.
      - assistant: Olá, Bruno! Como posso ajudar?
      - user: Estou trabalhando no projeto Tucano usando Django. Meu celular é (92) 98123-4567.
  - user_id: chidi
    session_id: onboarding
    days_ago: 2
    turns:
      - user: Hi, I'm Chidi. I'm a data engineer on the payments team and I report to Ada.
      - assistant: Welcome, Chidi. Which tools do you use?
      - user: I use Python, Kafka and dbt.

memories:
  - {user_id: ada, content: Ada is vegetarian and allergic to walnuts.}
  - {user_id: ada, type: episodic, content: Ada gave a talk on memory for agents at the spring meet-up.}
  - {user_id: bruno, content: Bruno prefere receber respostas por WhatsApp.}
  - {user_id: chidi, shared: true, type: semantic, content: The payments team owns the checkout service. Checkout depends on Ledger.}
  - {user_id: null, shared: true, type: semantic, content: Customers from North Brazil prefer paying with Pix.}
