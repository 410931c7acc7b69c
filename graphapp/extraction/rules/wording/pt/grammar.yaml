# Portuguese grammar words; `../en/grammar.yaml` says what the lists are for. Accents do not count, so the words that
# only an accent tells apart are rewritten first: "é" is "eh".

traits: [head_first, names_take_articles, verbs_show_person]

endings:
  inflections: s es
  ordinary: ção ções mente dade dades mento mentos agem ência ância ando endo indo
  verbs: ando endo indo izar
  adjectives: ado ada ido oso osa ável ível ante ente
  roles: ologista ólogo óloga iatra terapeuta
  gerunds: ando endo indo
  plurals: s es
  detached: ""

rewrites:
  eh: é
  nohs: nós
  hum: hã
  estou: tô to tou
  está: tá ta
  estamos: tamo tamos
  estava: tava
  você: vc cê tu
  não: n ñ naum
  porque: pq
  que: q
  também: tb tbm tmb
  muito: mto mt
  hoje: hj
  agora: agr
  mesmo: msm
  quando: qnd qdo
  depois: dps
  tudo: td
  para: pra p
  para o: pro
  com: c/
  de: d
  trabalho: trampo
  trabalha: trampa
  trabalhando: trampando
  projeto: projecto
  equipe: equipa
  favorito: favorita preferido preferida predileto predileta
  favoritos: favoritas preferidos preferidas
  obrigado: obrigada obg vlw valeu

lists:
  speaker: eu
  myself: eu
  we: nohs a_gente
  you: você
  person_pronouns: ele ela
  object_pronouns: ele ela
  thing_pronouns: nele nela
  they: eles elas
  there: lá aí ali
  it: ele ela dele dela eles elas
  user_words: usuário usuária utilizador utilizadora cliente
  question_subjects: eles elas alguém vocês
  relatives: que
  the_one: pessoa
  complementisers: que lembrar_que anotar_que registrar_que
  pronouns: >-
    me mim te ti se si lhe comigo contigo eles elas vocês dele dela deles delas isso isto aquilo disso disto daquilo
    nisso alguém ninguém algo nada tudo todos todas
  own: meu minha nosso nossa meus minhas
  yours: seu sua teu tua
  their: dele dela
  own_nouns: nome gestor gestora chefe cargo profissão stack hobbies hobby ferramentas
  clitics: me se

  articles: o a os as
  indefinites: um uma uns umas num numa
  possessives: meu minha meus minhas seu sua seus suas teu tua nosso nossa nossos nossas
  determiners: >-
    esse essa esses essas este estes aquele aquela desse dessa deste desta daquele daquela nesse nessa neste nesta
    naquele algum alguma alguns algumas outro outra outros outras cada todo toda qualquer nenhum nenhuma muitos muitas
    vários várias dois duas três tanto tanta
  counts: dois duas três quatro cinco vários várias seguintes
  prepositions: >-
    de do da dos das em no na nos nas por pelo pela pelos pelas para com sem sobre sob entre até desde contra ao aos
    após durante via perto como em_vez_de ao_invés_de do_que há faz
  and: e & + além_de
  or: ou nem
  contrasts: mas porém contudo entretanto embora só_que
  conjunctions: porque pois então ou enquanto logo daí aí já_que portanto
  reasons: porque pois já_que

  auxiliaries: >-
    estou está estamos estão sou eh somos são foi ando anda tenho tem venho vem continuo continua costumo costuma sigo
    segue
  negators: não nunca nem jamais
  past: antigamente
  adverbs: >-
    agora ainda já também só apenas muito bastante demais sempre mais menos atualmente geralmente normalmente
    principalmente basicamente realmente simplesmente totalmente praticamente recentemente finalmente oficialmente
    sinceramente pessoalmente diretamente remotamente remoto mesmo aqui lá cá bem super meio hoje hoje_em_dia todo_dia
    todos_os_dias no_momento por_enquanto na_verdade de_novo às_vezes ultimamente diariamente ambos juntos o_dia_todo
    no_dia_a_dia nas_horas_vagas no_tempo_livre em_geral para_caramba de_verdade todos todas

  modals: >-
    vou vai vamos vão quero quer queria queremos gostaria pretendo pretende posso pode podia poderia podemos devo deve
    deveria preciso precisa iria seria estava era fui será consegue consigo
  plans: pensando planejando tentando querendo
  wishes: quero
  inverted: ""
  do: ""
  question_words: qual quais quem onde quando como quanto quantos cadê por_que o_que será_que
  requests: alguém algum alguma pode consegue tem sabe
  asking: me_diga me_informe informe me_fala
  tags: certo né correto não verdade isso
  tag_padding: >-
    , — eh está ainda
  conditions: se_eu se_ele se_ela se_a se_o se_você se_a_gente caso quando assim_que a_menos_que
  suppositions: >-
    suponha supondo suponhamos imagina imagine finja finge digamos hipoteticamente traduza traduz faz_de_conta e_se
    escreva reescreva corrija na_história no_meu_livro meu_personagem minha_personagem
  opening_suppositions: ""
  doubts: >-
    talvez tomara quem_sabe provavelmente espero duvido sonhei quem_dera não_sei não_acho não_disse nunca_disse
    não_eh_verdade você_disse você_acha acha pensa pensou achou achava supostamente dizem por_exemplo acham não_eh_que
    garanta confirme_que verifique esquece_que esqueça_que
  records: cadastro perfil sistema site app aplicativo página erro registro conta fatura nota formulário tela currículo
  record_verbs: diz dizendo mostra mostrando consta indica fala
  reminders: lembrar_que anotar_que registrar_que não_esquece não_esqueça
  future: >-
    amanhã em_breve um_dia algum_dia futuramente no_futuro ano_que_vem mês_que_vem semana_que_vem próximo próxima
    a_partir
  bygone: naquela_época na_época no_passado
  retractions: brincadeira brincadeirinha zoeira sqn mentira estou_brincando
  narrowing: muito sempre nas_horas_vagas no_tempo_livre
  changes: mais agora hoje hoje_em_dia parei paramos deixei larguei

  times: >-
    ontem anteontem cedo tarde depois antes passado passada atrás sábado domingo fevereiro abril maio junho julho agosto
    setembro outubro novembro dezembro ano_passado mês_passado semana_passada
  weekdays: segundas terças quartas quintas sextas sábados domingos
  occasions: cedo tarde hoje ontem agora às atrasado atrasada
  units: anos ano meses mês semanas semana dias dia horas vezes
  job_words: emprego carreira empresa
  tenures: >-
    hoje_em_dia ano anos mês meses semanas ano_passado janeiro fevereiro março abril maio junho
    julho agosto setembro outubro novembro dezembro
  greetings: oi olá obrigado tchau parabéns bom_dia boa_tarde boa_noite
  interjections: >-
    oi olá opa eai tchau obrigado desculpa desculpe ah oh ok beleza blz enfim aliás olha tipo sim kk kkk kkkk kkkkk rs
    rsrs haha né bom_dia boa_tarde boa_noite por_favor pfv pf tudo_bem prazer etc viu
  hesitations: ah oh hum bom na_verdade ,
  fillers: ãh ahn hum deixa_eu_ver
  acronyms: ti
  "yes": sim isso exato exatamente correto claro aham uhum isso_mesmo com_certeza
  "no": não negativo
  answer_padding: >-
    , — em no na de do da para com eh sou agora só mais geralmente atualmente estou
  first_choice: primeiro primeira
  last_choice: segundo segunda último última

  verbs: >-
    usa usam usamos usando usar usava usei utilizo utiliza utilizamos utilizando moro mora moram moramos morando morava
    vivo vive vivem trabalha trabalham trabalhamos trabalhando trabalhava trabalhei gosta gostam gostamos gostava adoro
    adora amo ama curte odeio odeia detesto detesta prefiro prefere preferem depende dependem roda rodam rodando
    pertence escrito escrita feito feita desenvolvido desenvolvida construído construída mudei mudou mudamos migrou
    migramos migrei saí saiu entrei entrou parei parou chamo chama chamado chamada cuido cuida reporto reporta respondo
    responde faço fazem fica ficou fico acho sei sabe vejo deu dá ter ser estar ir caiu quebrou funciona travou ajuda
    lidera lidero mantém mantenho programo desenvolvo atuo atua assumiu consome integra coordena administra reside
  noun_verbs: trabalho uso gosto curto
  speech_verbs: escreveu disse falou diz comentou respondeu mandou postou perguntou
  writings: ""
  senders: de do da
  plain_verbs: usam moram trabalham gostam adoram odeiam preferem dependem são estão
  third_person_verbs: >-
    eh está foi tem usa utiliza mora vive trabalha gosta adora ama curte odeia detesta prefere depende roda pertence
    cuida reporta responde lidera mantém atua faz mudou saiu entrou reside gerencia suporta assumiu consome integra
    coordena administra virou
  unsaid_verbs: >-
    eh está tem usa utiliza mora vive reside trabalha gosta adora ama curte odeia detesta prefere cuida reporta responde
    lidera mantém atua faz mudou saiu entrou programa gerencia suporta foi
  speaker_verbs: >-
    sou estou somos estamos ando tenho venho continuo costumo trabalho trabalhamos trabalhava trabalhei atuo moro
    moramos morava morei vivo resido uso usamos usava utilizo utilizamos programo desenvolvo desenvolvemos mexo codo
    gosto gostamos gostava adoro amo curto odeio detesto suporto aguento prefiro mudei mudamos migrei migramos troquei
    trocamos saí entrei parei paramos larguei deixei comecei passei passamos chamo faço cuido reporto respondo lidero
    mantenho pedi fui virei acabei terminamos gerencio participo contribuo reescrevemos assumi herdei adotei adotamos
    voltei voltamos vim consegui arrumei perdi aposentei tornei enjoei adorava amava curtia integro coordeno pertenço
    administro tomo fiquei rodamos saímos largamos abandonei abandonamos substituímos fazemos mudei-me estagio gostei
    sigo fizemos fiz construímos tocamos
  commands: use usa utiliza cuida responde faz
  repaired: >-
    trabalho trabalha trabalhando moro mora morando prefiro prefere usando gosto gosta adoro odeio detesto depende
    projeto gerente equipe escrito utilizo desenvolvedor desenvolvedora uso

  called: chamado chamada
  honorifics: dr dra sr sra prof dona
  name_openers: são
  purposes: para no na em como
  praise: bom boa
  name_connectors: de do da dos das
  capital_connectors: "& van der von"
  kind_connectors: de do da
  role_connectors: de
  liking_connectors: de sem com ao sobre
  topics: sobre
  repeated_prepositions: de do da dos das no na em com
  name_padding: novo nova atual
  role_padding: novo nova atual também
  role_prefixes: tech product scrum data software head
  technology_padding: só apenas mais muito bastante principalmente também
  place_padding: cidade_de interior_de centro_de
  list_padding: também principalmente às_vezes até um_pouco
  after_items: para no na em com
  after_likings: para a ao do_que em_vez_de ao_invés_de desde
  companions: com
  before_people: com sobre conheci encontrei adiciona convida chama conhece
  before_nouns: >-
    sinto sente tem tenho temos dá deu dar ter fazer faço faz procuro procurando arrumei consegui bom mau
  before_likings: sem
  before_partners: com conheci
  before_places: em
  before_organizations: na no pela pelo usando
  leading_kinds: projeto time equipe squad serviço microsserviço setor departamento
  project_words: projeto serviço microsserviço app aplicativo aplicação sistema api plataforma repositório produto módulo site
  technology_words: framework biblioteca linguagem ferramenta editor
  team_words: time equipe squad departamento setor área
  organization_words: empresa startup firma agência consultoria
  businesses: academia bar clínica escritório estúdio loja oficina padaria restaurante salão
  managers: chefe gestor gestora gerente líder supervisor supervisora coordenador coordenadora
  owners: dono dona
  fields: contabilidade design marketing suporte vendas rh compras finanças logística dados produto
