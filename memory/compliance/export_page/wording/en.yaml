# The words of the export page. Every language has the same keys. A pair is for one and for several, unless noted.
code: en
file: your-data
title: Your personal data
head: {sender: From, contact: Contact, account: Your account, reference: Reference, day: Date, contents: On this page}
opening:
  found:
    - >-
      This is a copy of the personal data that {sender} keeps about you in the memory of its AI assistant. The
      assistant uses this memory to recall earlier conversations.
    - >-
      You do not need to do anything. If something is wrong, or you want it deleted, contact {sender} and give the
      reference above. Your rights are at the end of this page. Times are in the {zone} time zone.
  nothing:
    - "{sender} looked for your personal data in the memory of its AI assistant. Nothing is held about you there."
    - If you may have used another account or address, contact {sender} and give the reference above.
nothing: Nothing of this kind is held about you.
shared: Shared with other users of the service.
booleans: ["no", "yes"]
dates:
  months: [January, February, March, April, May, June, July, August, September, October, November, December]
  day: "{at.day} {month} {at.year}"
  month: "{month} {at.year}"
  time: "{at:%H:%M}"
  zones: {}
  span: "{first} to {last}"
speakers: {user: You, assistant: Assistant, system: Instructions to the assistant, tool: Result of a look-up}

parts:
  conversations:
    title: Your conversations
    about: >-
      What you and the assistant wrote. A label in angle brackets, such as <EMAIL_ADDRESS>, marks something that was
      taken out.
  saved:
    title: What was saved about you
    about: Notes and documents that you, the assistant or the service chose to keep.
  inferred:
    title: What software worked out about you
    about: Software drew these from your words, which are shown below each one if they are still kept. It can be wrong.
  working:
    title: The assistant's working notes
    about: What the assistant kept while it prepared its answers, or in order to carry on with a task later.
  history:
    title: What happened to your data
    about: A summary of the log that the service keeps.
  other:
    title: What else is held
  placeholders:
    title: What the labels in angle brackets mean
    about: >-
      Some details are replaced by a label before a text is stored. The original is not kept in the text, so it cannot
      be shown here.
  notice:
    title: How your data is used, and your rights

conversations:
  one: Conversation of {days}
  other: Other questions and answers
  other_about: These are in the assistant's records, but not in a conversation above.

saved:
  notes: Notes
  noted: Passages and summaries that it kept
  summary: Summary of a conversation
  earlier: Earlier wording, from {day}
  reworded: Shared notes that someone else has since reworded
  reworded_about: Only your own wording is shown.
  event: About {day}.
  replaced: A newer note has replaced this one.
  details: Details that were added by hand
  entry: A fact or a shared entry
  document: "Document: {name}"
  document_about: Last saved on {day}.

facts:
  groups:
    you: About you
    others: About people and things that you mentioned
    past: No longer the case
    rejected: Marked as wrong, and no longer used
    corrections: Other people's entries that you confirmed or corrected
    names: Other spellings and details
  you: you
  unknown: (not said)
  withheld: "[someone else's entry]"
  alias: Also written as
  quoted: From your words on {day}
  quoted_speaker: From the words of {speaker} on {day}
  entered: Entered directly on {day}, not drawn from a conversation
  source_gone: From a text of {day} that is no longer kept
  earlier: Also from {start} to {end}.
  periods:
    undated: "{fact}."
    since: "{fact}, since {start}."
    until: "{fact}, until {end}."
    between: "{fact}, from {start} to {end}."
    during: "{fact}, in {start}."
  # The first whose pattern fits the word: the person's, and someone else's.
  possessives:
    - ["", "your {word}", "{owner}'s {word}"]
  plural: '([^s]s|children)$'
  details: {}
  # Now and past, about the person and then about others. A second word in a key narrows it to a fact with a
  # detail, with a plural one, or about someone unnamed. {whose} is "your sister" or "Ada's sister".
  any_type: ["{who}: {type} {to}", "{who}, formerly: {type} {to}"]
  types:
    NAMED: ["Your name is {to}", "Your name was {to}", "{who} is called {to}", "{who} was called {to}"]
    WORKS_ON: ["You work on {to}", "You worked on {to}", "{who} works on {to}", "{who} worked on {to}"]
    USES: ["You use {to}", "You used {to}", "{who} uses {to}", "{who} used {to}"]
    PREFERS: ["You like {to}", "You liked {to}", "{who} likes {to}", "{who} liked {to}"]
    PREFERS detail: ["Your favourite {detail} is {to}", "Your favourite {detail} was {to}", "{who}'s favourite {detail} is {to}", "{who}'s favourite {detail} was {to}"]
    DISLIKES: ["You dislike {to}", "You disliked {to}", "{who} dislikes {to}", "{who} disliked {to}"]
    WORKS_AT: ["You work at {to}", "You worked at {to}", "{who} works at {to}", "{who} worked at {to}"]
    LIVES_IN: ["You live in {to}", "You lived in {to}", "{who} lives in {to}", "{who} lived in {to}"]
    HAS_ROLE: ["Your job or role is {to}", "Your job or role was {to}", "{who}'s job or role is {to}", "{who}'s job or role was {to}"]
    MEMBER_OF: ["You are a member of {to}", "You were a member of {to}", "{who} is a member of {to}", "{who} was a member of {to}"]
    OWNS: ["You are responsible for {to}", "You were responsible for {to}", "{who} is responsible for {to}", "{who} was responsible for {to}"]
    REPORTS_TO: ["You report to {to}", "You reported to {to}", "{who} reports to {to}", "{who} reported to {to}"]
    DEPENDS_ON: ["You depend on {to}", "You depended on {to}", "{who} depends on {to}", "{who} depended on {to}"]
    RELATED_TO: ["{to} is someone in your life", "{to} was someone in your life", "{to} is someone in {who}'s life", "{to} was someone in {who}'s life"]
    RELATED_TO detail: ["{to} is {whose}", "{to} was {whose}"]
    RELATED_TO several: ["{to} is one of {whose}", "{to} was one of {whose}"]
    RELATED_TO unnamed: ["You mentioned {whose}", "You had mentioned {whose}"]
    HAS_PET: ["You have a pet, {to}", "You had a pet, {to}", "{who} has a pet, {to}", "{who} had a pet, {to}"]
    HAS_PET detail: ["{to} is {whose}", "{to} was {whose}"]
    HAS_PET several: ["{to} is one of {whose}", "{to} was one of {whose}"]
    HAS_PET unnamed: ["You mentioned {whose}", "You had mentioned {whose}"]
    ALLERGIC_TO: ["You are allergic to {to}", "You were allergic to {to}", "{who} is allergic to {to}", "{who} was allergic to {to}"]
    HAS_CONDITION: ["You have a health condition: {to}", "You had a health condition: {to}", "{who} has a health condition: {to}", "{who} had a health condition: {to}"]
    FOLLOWS_DIET: ["Your diet is {to}", "Your diet was {to}", "{who}'s diet is {to}", "{who}'s diet was {to}"]
    HAS_ATTRIBUTE: ["You are described as “{to}”", "You were described as “{to}”", "{who} is described as “{to}”", "{who} was described as “{to}”"]
    HAS_ATTRIBUTE detail: ["{whose} is {to}", "{whose} was {to}"]
    COMES_FROM: ["You come from {to}", "You came from {to}", "{who} comes from {to}", "{who} came from {to}"]
    SPEAKS: ["You speak {to}", "You spoke {to}", "{who} speaks {to}", "{who} spoke {to}"]
    DOES: ["Your activities include “{to}”", "Your activities included “{to}”", "{who}'s activities include “{to}”", "{who}'s activities included “{to}”"]
    HAS: ["You have: {to}", "You had: {to}", "{who} has: {to}", "{who} had: {to}"]
    WORKS_IN: ["You work in {to}", "You worked in {to}", "{who} works in {to}", "{who} worked in {to}"]
    STUDIED: ["You study or studied {to}", "You studied {to}", "{who} studies or studied {to}", "{who} studied {to}"]
    STUDIED_AT: ["You study or studied at {to}", "You studied at {to}", "{who} studies or studied at {to}", "{who} studied at {to}"]
    VISITED: ["{who} visited {to}", "{who} had visited {to}"]
    ATTENDED: ["{who} took part in “{to}”", "{who} had taken part in “{to}”"]

working:
  thread: Task of {days}
  state: Other things that it noted
  looked_up: Looked up or saved
  calls: Look-ups and other steps
  tools:
    recall_memory: The assistant searched its memory.
    query_graph: The assistant looked up facts.
    save_memory: The assistant saved a note.
  any_tool: The assistant used a tool called “{name}”.
  arguments: {query: Looked for, content: Note, from: About, to: About, type: Kind, depth: Steps}

history:
  began: The service began to keep data about you.
  held: Since {day} your data must be preserved for legal reasons, and cannot be deleted.
  times: [Once, "{count} times"]
  any_action: Another routine operation was carried out on your data.
  actions:
    Details such as an address or a number were taken out of a text before it was stored.: [pii_anonymization]
    A note was added by staff.: [memory_added]
    A note was changed.: [memory_edited]
    Notes were deleted.: [memory_deleted]
    A document was saved.: [document_stored]
    A document was deleted.: [document_deleted]
    A message or a conversation was deleted.: [message_deleted, session_deleted]
    Some of the assistant's working notes were deleted.: [checkpoints_deleted]
    Old data was deleted because its time was up.: [data_expired]
    Your data was erased.: [user_forgotten]
    A copy of your data was made, such as this one.: [user_exported, data_exported, graph_exported]
    Data about you was brought in from a file.: [data_imported, graph_imported]
    Two accounts of yours were joined into one.: [users_merged]
    An e-mail address, phone number or tax number was linked to your account.: [identifiers_registered]
    A privacy request about your data was handled.: [privacy_request]
    Your data was protected from deletion for legal reasons.: [hold_placed]
    The legal protection from deletion was lifted.: [hold_lifted]
    Staff, or software acting for them, looked at your data.: [subject_viewed]
    An app was given access to your data.: [key_created]
    An app's access to your data was withdrawn.: [key_revoked]
    A fact was added or corrected.: [fact_added, fact_changed, node_changed, nodes_merged]
    A fact was deleted.: [fact_deleted, node_deleted]
    Software read your conversations again to work out facts.: [graph_reextracted]

other:
  withheld:
    - One shared entry that is linked to you is not shown, because someone else wrote it. You can ask about it.
    - "{count} shared entries that are linked to you are not shown, because other people wrote them. You can ask about them."
  unreadable:
    passages: A search index made from the texts above, which lets the assistant find them. It says nothing more.
    identifiers: >-
      A scrambled form of e-mail addresses, phone numbers or tax numbers that you gave. It lets staff find your data when
      you ask for it, and cannot be read back.

placeholders:
  numbered: >-
    A number in a label, as in {example}, tells values apart. Within one account, the same number stands for the same
    value. It does not reveal the value.
  any_kind: A number or code that identifies someone
  kinds:
    EMAIL_ADDRESS: An e-mail address
    PHONE_NUMBER: A phone number
    CREDIT_CARD: A payment card number
    IBAN_CODE: A bank account number (IBAN)
    US_SSN: A US Social Security number
    PASSPORT: A passport number
    DRIVER_LICENSE: A driving licence number
    IP_ADDRESS: A device's internet address
    BR_CPF: A Brazilian taxpayer number (CPF)
    BR_CNPJ: A Brazilian company number (CNPJ)
    BR_RG: A Brazilian identity card number (RG)
    BR_CNH: A Brazilian driving licence number (CNH)
    BR_CEP: A Brazilian postcode (CEP)
    BR_PIX_KEY: A Pix payment key
    TAX_ID: A tax number
    ID_NUMBER: The number of an identity document or another official record
    HEALTH_ID: A health service or health insurance number
    BANK_ACCOUNT: A bank account number
    LICENSE_PLATE: A vehicle's number plate
    STREET_ADDRESS: A street address
    DATE_OF_BIRTH: A date of birth
    PASSWORD: A password
    PIN: A PIN or a one-time code
    SECRET: An access key for software
    PERSON: A person's name
    LOCATION: The name of a place
    DENIED_TERM: A word that the service has chosen never to store
    RECALLED_DATA: >-
      Text that the assistant fetched from its memory. It is left out of this copy because it can include other
      people's data. The part that is yours is elsewhere on this page.

notice:
  topics:
    controller: Who is responsible for your data
    contact: Whom to contact
    purposes: Why your data is used
    source: Where it comes from
    recipients: Who else receives it
    automated_decisions: Decisions made by software
    retention: How long it is kept
    rights: Your rights
    authority: How to complain
  ask: This copy does not say. You have the right to know, so ask {sender}.
  unstated:
    controller: This copy comes from {sender}. Ask them for the full name of the organisation that is responsible.
    contact: Reply to whoever sent you this copy, and give its reference.
  days: [1 day, "{count} days"]
  years: [1 year, "{count} years"]
  until_deleted: no time limit
  kept:
    episodic_days: Conversations, working notes and saved notes about events
    long_term_days: Other notes about you
    semantic_days: Documents and general knowledge
    facts: Facts that software worked out
    audit_days: The log of what happened to your data
    request_note_days: Staff notes on a privacy request, after it is closed
  kept_note: >-
    These are today's periods, counted from when something is stored. An item may have been given another period, and
    data that must be preserved for legal reasons is kept for longer.
  laws:
    gdpr:
      about: "Under the General Data Protection Regulation (GDPR), and on the conditions that it sets, you can:"
      rights:
        - Get a copy of your data, such as this one.
        - Have wrong or incomplete data corrected.
        - Have your data erased.
        - Have its use restricted, or object to its use.
        - Get the data that you gave in a file that another service can read.
        - Withdraw your consent at any time, where the use rests on it.
        - Ask for a person to review an important decision that software alone made about you.
      complaint: >-
        You can complain to a data protection authority, in particular in the country where you live or work, or where
        you think that the law was broken.
    lgpd:
      about: "Under Article 18 of Brazil's General Data Protection Law (LGPD), and on the conditions that it sets, you can:"
      rights:
        - Learn whether your data is used, and get a copy of it, such as this one.
        - Have incomplete, wrong or outdated data corrected.
        - Have data anonymised, blocked or deleted if it is unnecessary, excessive or used unlawfully.
        - Have your data passed to another provider.
        - Learn which public and private bodies your data was shared with.
        - Learn that you can refuse consent, and what follows if you do.
        - Withdraw your consent, and have the data that rests on it deleted.
        - Object to a use that breaks the law.
        - Ask for a review of a decision that software alone made about you (Article 20).
      complaint: You can complain to Brazil's data protection authority, the ANPD, or to a consumer protection body.
