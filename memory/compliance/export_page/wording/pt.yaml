# Brazilian Portuguese. See en.yaml for the forms.
code: pt-BR
file: seus-dados
title: Seus dados pessoais
head: {sender: Enviado por, contact: Contato, account: Sua conta, reference: Protocolo, day: Data, contents: Nesta página}
opening:
  found:
    - >-
      Esta é uma cópia dos dados pessoais que {sender} guarda sobre você na memória do seu assistente de inteligência
      artificial. O assistente usa essa memória para se lembrar de conversas anteriores.
    - >-
      Você não precisa fazer nada. Se algo estiver errado, ou se quiser que seja apagado, fale com {sender} e informe o
      protocolo acima. Seus direitos estão no fim desta página. Os horários seguem o fuso de {zone}.
  nothing:
    - "{sender} procurou seus dados pessoais na memória do assistente de inteligência artificial. Não há nada guardado sobre você ali."
    - Se você pode ter usado outra conta ou outro endereço, fale com {sender} e informe o protocolo acima.
nothing: Não há nada deste tipo guardado sobre você.
shared: Compartilhado com outros usuários do serviço.
booleans: [não, sim]
dates:
  months: [janeiro, fevereiro, março, abril, maio, junho, julho, agosto, setembro, outubro, novembro, dezembro]
  day: "{at.day} de {month} de {at.year}"
  month: "{month} de {at.year}"
  time: "{at:%H:%M}"
  zones: {Sao Paulo: Brasília, Belem: Belém, Cuiaba: Cuiabá, Maceio: Maceió, Lisbon: Lisboa}
  span: "{first} a {last}"
speakers: {user: Você, assistant: Assistente, system: Instruções ao assistente, tool: Resultado de uma consulta}

parts:
  conversations:
    title: Suas conversas
    about: >-
      O que você e o assistente escreveram. Uma etiqueta entre os sinais < e >, como <EMAIL_ADDRESS>, marca algo que foi
      retirado.
  saved:
    title: O que foi salvo sobre você
    about: Anotações e documentos que você, o assistente ou o serviço decidiu guardar.
  inferred:
    title: O que o sistema deduziu sobre você
    about: O sistema tirou estas conclusões das suas palavras, que aparecem abaixo de cada uma se ainda estão guardadas. Ele pode errar.
  working:
    title: Anotações de trabalho do assistente
    about: O que o assistente guardou ao preparar as respostas, ou para continuar uma tarefa depois.
  history:
    title: O que aconteceu com seus dados
    about: Um resumo do histórico que o serviço mantém.
  other:
    title: O que mais está guardado
  placeholders:
    title: O que significam as etiquetas no texto
    about: >-
      Alguns dados são trocados por uma etiqueta antes de o texto ser guardado. O original não fica no texto, por isso
      não pode ser mostrado aqui.
  notice:
    title: Como seus dados são usados e quais são seus direitos

conversations:
  one: Conversa de {days}
  other: Outras perguntas e respostas
  other_about: Estas constam dos registros do assistente, mas não de uma conversa acima.

saved:
  notes: Anotações
  noted: Trechos e resumos que ele guardou
  summary: Resumo de uma conversa
  earlier: Redação anterior, de {day}
  reworded: Anotações compartilhadas que outra pessoa reescreveu
  reworded_about: Só aparece a sua redação.
  event: Refere-se a {day}.
  replaced: Uma anotação mais recente substituiu esta.
  details: Detalhes acrescentados manualmente
  entry: Um fato ou um registro compartilhado
  document: "Documento: {name}"
  document_about: Salvo pela última vez em {day}.

facts:
  groups:
    you: Sobre você
    others: Sobre pessoas e coisas que você mencionou
    past: O que já mudou
    rejected: Marcado como errado e fora de uso
    corrections: Registros de outras pessoas que você confirmou ou corrigiu
    names: Outras grafias e detalhes
  you: você
  unknown: (não informado)
  withheld: "[registro de outra pessoa]"
  alias: Também escrito como
  quoted: Das suas palavras em {day}
  quoted_speaker: Das palavras de {speaker} em {day}
  entered: Registrado diretamente em {day}, e não tirado de uma conversa
  source_gone: De um texto de {day} que não está mais guardado
  earlier: Também de {start} a {end}.
  periods:
    undated: "{fact}."
    since: "{fact}, desde {start}."
    until: "{fact}, até {end}."
    between: "{fact}, de {start} a {end}."
    during: "{fact}, em {start}."
  possessives:
    - ['^\S*(as|ãs|mães|avós)\b', "suas {word}", "as {word} de {owner}"]
    - ['^(melhor |ex[- ])?\S*(a|ã|m[ãa]e|mulher|vó|dade)\b', "sua {word}", "a {word} de {owner}"]
    - ['^\S*[^êá]s\b', "seus {word}", "os {word} de {owner}"]
    - ["", "seu {word}", "o {word} de {owner}"]
  plural: '[^êá]s$'
  details:
    {wife: esposa, husband: marido, partner: par, spouse: cônjuge, girlfriend: namorada, boyfriend: namorado,
     mother: mãe, father: pai, parents: pais, son: filho, daughter: filha, child: criança, children: filhos, kids: filhos,
     sister: irmã, brother: irmão, grandmother: avó, grandfather: avô, grandson: neto, granddaughter: neta, aunt: tia,
     uncle: tio, cousin: primo(a), niece: sobrinha, nephew: sobrinho, mother-in-law: sogra, father-in-law: sogro,
     friend: amigo(a), neighbour: vizinho(a), colleague: colega, dog: cachorro, cat: gato, bird: pássaro, fish: peixe,
     rabbit: coelho, age: idade, height: altura, band: banda, food: comida, colour: cor, color: cor, team: time,
     book: livro, film: filme, movie: filme}
  any_type: ["{who}: {type} {to}", "{who}, no passado: {type} {to}"]
  types:
    NAMED: ["{who} se chama {to}", "{who} se chamava {to}"]
    WORKS_ON: ["{who} trabalha no projeto {to}", "{who} trabalhava no projeto {to}"]
    USES: ["{who} usa {to}", "{who} usava {to}"]
    PREFERS: ["{who} gosta de {to}", "{who} gostava de {to}"]
    PREFERS detail: ["Em matéria de {detail}, {who} prefere {to}", "Em matéria de {detail}, {who} preferia {to}"]
    DISLIKES: ["{who} não gosta de {to}", "{who} não gostava de {to}"]
    WORKS_AT: ["{who} trabalha em {to}", "{who} trabalhava em {to}"]
    LIVES_IN: ["{who} mora em {to}", "{who} morava em {to}"]
    HAS_ROLE: ["{who} atua como {to}", "{who} atuava como {to}"]
    MEMBER_OF: ["{who} faz parte de {to}", "{who} fazia parte de {to}"]
    OWNS: ["{who} é responsável por {to}", "{who} era responsável por {to}"]
    REPORTS_TO: ["{who} se reporta a {to}", "{who} se reportava a {to}"]
    DEPENDS_ON: ["{who} depende de {to}", "{who} dependia de {to}"]
    RELATED_TO: ["{who} tem um vínculo pessoal com {to}", "{who} tinha um vínculo pessoal com {to}"]
    RELATED_TO detail: ["{to} é {whose}", "{to} era {whose}"]
    RELATED_TO several: ["{to} está entre {whose}", "{to} estava entre {whose}"]
    RELATED_TO unnamed: ["Você mencionou {whose}", "Você tinha mencionado {whose}"]
    HAS_PET: ["{who} tem um animal de estimação, {to}", "{who} tinha um animal de estimação, {to}"]
    HAS_PET detail: ["{to} é {whose}", "{to} era {whose}"]
    HAS_PET several: ["{to} está entre {whose}", "{to} estava entre {whose}"]
    HAS_PET unnamed: ["Você mencionou {whose}", "Você tinha mencionado {whose}"]
    ALLERGIC_TO: ["{who} tem alergia a {to}", "{who} tinha alergia a {to}"]
    HAS_CONDITION: ["{who} tem uma condição de saúde: {to}", "{who} tinha uma condição de saúde: {to}"]
    FOLLOWS_DIET: ["{who} segue esta alimentação: {to}", "{who} seguia esta alimentação: {to}"]
    HAS_ATTRIBUTE: ["{who} tem esta característica: {to}", "{who} tinha esta característica: {to}"]
    HAS_ATTRIBUTE detail: ["{whose} é {to}", "{whose} era {to}"]
    COMES_FROM: ["{who} é de {to}", "{who} era de {to}"]
    SPEAKS: ["{who} fala {to}", "{who} falava {to}"]
    DOES: ["{who} tem esta atividade: “{to}”", "{who} tinha esta atividade: “{to}”"]
    HAS: ["{who} tem {to}", "{who} tinha {to}"]
    WORKS_IN: ["{who} trabalha na área de {to}", "{who} trabalhava na área de {to}"]
    STUDIED: ["{who} estuda ou estudou {to}", "{who} estudou {to}"]
    STUDIED_AT: ["{who} estuda ou estudou em {to}", "{who} estudou em {to}"]
    VISITED: ["{who} visitou {to}", "{who} tinha visitado {to}"]
    ATTENDED: ["{who} participou de “{to}”", "{who} tinha participado de “{to}”"]

working:
  thread: Tarefa de {days}
  state: Outras coisas que ele anotou
  looked_up: Consultou ou salvou
  calls: Consultas e outras ações
  tools:
    recall_memory: O assistente fez uma busca na memória.
    query_graph: O assistente consultou fatos.
    save_memory: O assistente salvou uma anotação.
  any_tool: O assistente usou uma ferramenta chamada “{name}”.
  arguments: {query: Procurou por, content: Anotação, from: Sobre, to: Sobre, type: Tipo, depth: Passos}

history:
  began: O serviço começou a guardar dados sobre você.
  held: Desde {day}, seus dados precisam ser preservados por motivos legais e não podem ser apagados.
  times: [Uma vez, "{count} vezes"]
  any_action: Outra operação de rotina foi feita com seus dados.
  actions:
    Dados como um endereço ou um número foram retirados de um texto antes de ele ser guardado.: [pii_anonymization]
    Uma anotação foi adicionada pela equipe.: [memory_added]
    Uma anotação foi alterada.: [memory_edited]
    Anotações foram apagadas.: [memory_deleted]
    Um documento foi salvo.: [document_stored]
    Um documento foi apagado.: [document_deleted]
    Uma mensagem ou uma conversa foi apagada.: [message_deleted, session_deleted]
    Anotações de trabalho do assistente foram apagadas.: [checkpoints_deleted]
    Dados antigos foram apagados porque o prazo deles terminou.: [data_expired]
    Seus dados foram eliminados.: [user_forgotten]
    Foi feita uma cópia dos seus dados, como esta.: [user_exported, data_exported, graph_exported]
    Dados sobre você foram trazidos de um arquivo.: [data_imported, graph_imported]
    Duas contas suas foram unidas em uma só.: [users_merged]
    Um e-mail, telefone ou CPF foi associado à sua conta.: [identifiers_registered]
    Um pedido de privacidade sobre seus dados foi tratado.: [privacy_request]
    Seus dados foram protegidos contra exclusão por motivos legais.: [hold_placed]
    A proteção legal contra exclusão foi retirada.: [hold_lifted]
    A equipe, ou um sistema a serviço dela, consultou seus dados.: [subject_viewed]
    Um aplicativo recebeu acesso aos seus dados.: [key_created]
    O acesso de um aplicativo aos seus dados foi retirado.: [key_revoked]
    Um fato foi incluído ou corrigido.: [fact_added, fact_changed, node_changed, nodes_merged]
    Um fato foi apagado.: [fact_deleted, node_deleted]
    O sistema releu suas conversas para deduzir fatos.: [graph_reextracted]

other:
  withheld:
    - Um registro compartilhado ligado a você não aparece aqui, porque foi escrito por outra pessoa. Você pode perguntar sobre ele.
    - "{count} registros compartilhados ligados a você não aparecem aqui, porque foram escritos por outras pessoas. Você pode perguntar sobre eles."
  unreadable:
    passages: Um índice de busca feito com os textos acima, para o assistente encontrá-los. Ele não diz nada além disso.
    identifiers: >-
      Uma versão embaralhada de e-mails, telefones ou CPFs que você informou. Ela permite à equipe achar seus dados
      quando você pede, e não pode ser lida.

placeholders:
  numbered: >-
    O número em uma etiqueta, como em {example}, serve para distinguir valores. Em uma mesma conta, o mesmo número indica
    o mesmo valor. Ele não revela o valor.
  any_kind: Um número ou código que identifica alguém
  kinds:
    EMAIL_ADDRESS: Um endereço de e-mail
    PHONE_NUMBER: Um número de telefone
    CREDIT_CARD: Um número de cartão
    IBAN_CODE: Um número de conta bancária (IBAN)
    US_SSN: Um número de seguro social dos Estados Unidos
    PASSPORT: Um número de passaporte
    DRIVER_LICENSE: Um número de carteira de motorista
    IP_ADDRESS: O endereço de um aparelho na internet
    BR_CPF: Um CPF
    BR_CNPJ: Um CNPJ
    BR_RG: Um RG
    BR_CNH: Um número de CNH
    BR_CEP: Um CEP
    BR_PIX_KEY: Uma chave Pix
    TAX_ID: Um número de identificação fiscal
    ID_NUMBER: O número de um documento de identidade ou de outro registro oficial
    HEALTH_ID: Um número de cartão ou de plano de saúde
    BANK_ACCOUNT: Um número de conta bancária
    LICENSE_PLATE: A placa de um veículo
    STREET_ADDRESS: Um endereço
    DATE_OF_BIRTH: Uma data de nascimento
    PASSWORD: Uma senha
    PIN: Uma senha numérica ou um código de verificação
    SECRET: Uma chave de acesso a um sistema
    PERSON: O nome de uma pessoa
    LOCATION: O nome de um lugar
    DENIED_TERM: Uma palavra que o serviço decidiu nunca guardar
    RECALLED_DATA: >-
      Texto que o assistente buscou na memória. Ficou fora desta cópia porque pode incluir dados de outras pessoas. A
      parte que é sua está em outros pontos desta página.

notice:
  topics:
    controller: Quem é responsável pelos seus dados
    contact: Com quem falar
    purposes: Para que seus dados são usados
    source: De onde eles vêm
    recipients: Com quem são compartilhados
    automated_decisions: Decisões automatizadas
    retention: Por quanto tempo são guardados
    rights: Seus direitos
    authority: Como reclamar
  ask: Esta cópia não informa. Você tem o direito de saber, então pergunte a {sender}.
  unstated:
    controller: Esta cópia foi enviada por {sender}. Peça a eles o nome completo da organização responsável.
    contact: Responda a quem enviou esta cópia e informe o protocolo.
  days: [1 dia, "{count} dias"]
  years: [1 ano, "{count} anos"]
  until_deleted: sem prazo definido
  kept:
    episodic_days: Conversas, anotações de trabalho e anotações salvas sobre acontecimentos
    long_term_days: Outras anotações sobre você
    semantic_days: Documentos e conhecimentos gerais
    facts: Fatos que o sistema deduziu
    audit_days: O histórico do que aconteceu com seus dados
    request_note_days: Observações da equipe sobre um pedido de privacidade, depois de encerrado
  kept_note: >-
    Estes são os prazos atuais, contados de quando algo é guardado. Um item pode ter recebido outro prazo, e dados que
    precisam ser preservados por motivos legais ficam guardados por mais tempo.
  laws:
    gdpr:
      about: "Pelo Regulamento Geral sobre a Proteção de Dados da União Europeia (RGPD), e nas condições que ele define, você pode:"
      rights:
        - Receber uma cópia dos seus dados, como esta.
        - Pedir a correção de dados errados ou incompletos.
        - Pedir que seus dados sejam apagados.
        - Pedir que o uso deles seja limitado, ou se opor a esse uso.
        - Receber os dados que forneceu em um arquivo que outro serviço consiga ler.
        - Retirar seu consentimento a qualquer momento, quando o uso depender dele.
        - Pedir que uma pessoa reveja uma decisão importante tomada sobre você só por um sistema.
      complaint: >-
        Você pode reclamar a uma autoridade de proteção de dados, em especial a do país onde mora ou trabalha, ou onde
        acha que a lei foi descumprida.
    lgpd:
      about: "Pelo artigo 18 da Lei Geral de Proteção de Dados (LGPD), e nas condições que ela define, você pode:"
      rights:
        - Confirmar se seus dados são usados e receber uma cópia deles, como esta.
        - Pedir a correção de dados incompletos, errados ou desatualizados.
        - Pedir a anonimização, o bloqueio ou a eliminação de dados desnecessários, excessivos ou usados contra a lei.
        - Pedir que seus dados sejam transferidos a outro fornecedor.
        - Saber com quais entidades públicas e privadas seus dados foram compartilhados.
        - Saber que pode negar o consentimento, e quais são as consequências.
        - Revogar seu consentimento e pedir a eliminação dos dados usados com base nele.
        - Opor-se a um uso que descumpra a lei.
        - Pedir a revisão de uma decisão tomada sobre você só por um sistema (artigo 20).
      complaint: Você pode reclamar à ANPD, a autoridade brasileira de proteção de dados, ou a um órgão de defesa do consumidor, como o Procon.
