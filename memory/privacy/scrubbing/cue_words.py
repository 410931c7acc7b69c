"""The words that say what a nearby value is, in English and then Portuguese. Lower case, without accents."""

from dataclasses import dataclass

from .policy import (
    BANK_ACCOUNT,
    BR_CEP,
    BR_CNH,
    BR_CNPJ,
    BR_CPF,
    BR_PIX_KEY,
    BR_RG,
    CREDIT_CARD,
    DRIVER_LICENSE,
    EMAIL_ADDRESS,
    HEALTH_ID,
    IBAN_CODE,
    ID_NUMBER,
    LICENSE_PLATE,
    PASSPORT,
    PHONE_NUMBER,
    TAX_ID,
    US_SSN,
)


def split_words(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


@dataclass(frozen=True)
class Cues:
    # Name the value: "phone: X". Up to three words in a row are joined by underscores.
    labels: frozenset[str]
    # Make it likely, without naming it: "call me on X".
    hints: frozenset[str] = frozenset()
    # Could name any number, so they count only beside one that has the right layout: "the number is X".
    loose_labels: frozenset[str] = frozenset()
    # Name it only as a form or a signature does: "Office: X", "X (home)".
    captions: frozenset[str] = frozenset()


# The pseudo-type of numbers that identify a thing and not a person.
REFERENCE = "REFERENCE"
# That of a branch and an account that are given together: "agência X, conta Y".
BANK_DETAIL = "BANK_DETAIL"

CUES = {
    EMAIL_ADDRESS: Cues(
        labels=split_words("email emails mail mailto"),
        hints=split_words("contact reach write ping cc", "contato escreva escreve"),
    ),
    PHONE_NUMBER: Cues(
        labels=split_words(
            "phone phones telephone tel ph mobile mob cell cellphone landline fax whatsapp hotline helpline msisdn",
            "phonenumber my_number his_number her_number their_number our_number your_number new_number",
            "contact_number home_number work_number office_number callback_number direct_line",
            "telefone telefones fone celular cel telemovel fixo zap zapzap whats wpp meu_numero seu_numero",
            "novo_numero numero_novo numero_dele numero_dela",
        ),
        hints=split_words(
            "call calls called calling ring rang dial dialed dialled text texts texted texting sms message messages",
            "reach reached reachable contact contacted answering voicemail callback telegram viber",
            "facetime txt msg get_me find_me try_me hit_me catch_me hold_of",
            "liga ligar ligue ligou ligando ligacao ligacoes chama chamar chame contato contacto contatar atende",
            "mensagem mensagens recado falar ddd chave_pix meu_pix",
        ),
        loose_labels=split_words("_number the_number s_number this_number", "_numero o_numero esse_numero"),
        captions=split_words("home work office desk direct contact", "casa trabalho comercial residencial contato"),
    ),
    CREDIT_CARD: Cues(
        labels=split_words(
            "card cards creditcard cardnumber cc ccn pan visa mastercard amex maestro diners jcb unionpay",
            "american_express cartao cartoes elo hipercard",
        ),
        hints=split_words(
            "credit debit charge charged pay paid payment billed discover", "credito debito cobrar cobranca pagar"
        ),
    ),
    BR_CPF: Cues(
        labels=split_words("cpf cpfs"),
        hints=split_words("documento doc pix chave_pix titular"),
    ),
    IBAN_CODE: Cues(labels=split_words("iban ibans"), hints=split_words("bank transfer wire banco transferencia")),
    US_SSN: Cues(labels=split_words("ssn ssns ss itin social_security my_social his_social her_social")),
    PASSPORT: Cues(labels=split_words("passport passports passaporte passaportes")),
    DRIVER_LICENSE: Cues(
        labels=split_words(
            "s_license s_licence drivers_license drivers_licence driver_license driver_licence driving_license",
            "driving_licence drivers_lic s_lic dl dln de_conducao",
        ),
        hints=split_words("license licence lisence lisense liscense lic dvla dmv"),
    ),
    BR_CNPJ: Cues(labels=split_words("cnpj cnpjs")),
    BR_RG: Cues(labels=split_words("rg identidade registro_geral")),
    BR_CNH: Cues(labels=split_words("cnh habilitacao de_motorista")),
    BR_CEP: Cues(labels=split_words("cep ceps codigo_postal")),
    BR_PIX_KEY: Cues(
        labels=split_words("chave_pix pix_key pix_uuid chave_aleatoria minha_chave"), hints=split_words("pix aleatoria")
    ),
    TAX_ID: Cues(
        labels=split_words(
            "tax_id tax_ids taxid tax_number tax_no tax_identification tax_identifier tax_reference tax_file taxpayer",
            "taxpayer_id taxpayer_identification taxpayer_reference employer_identification employer_id ein fein",
            "ptin utr vat_number vat_no vat_id vat_reg vat_registration fiscal_number",
            "nif nipc contribuinte identificacao_fiscal numero_fiscal inscricao_estadual inscricao_municipal",
        ),
        loose_labels=split_words("tin vat"),
    ),
    ID_NUMBER: Cues(
        labels=split_words(
            "national_id national_identity national_identification national_insurance nino ni_number ni_no",
            "id_card identity_card identification_card identity_number identity_document government_id state_id",
            "citizen_card citizen_id social_insurance voter_id voter_registration green_card alien_number",
            "alien_registration uscis_number residence_permit resident_card brp military_id known_traveler",
            "my_id_number your_id_number his_id_number her_id_number",
            "de_cidadao do_cidadao cartao_cidadao identificacao_civil niss seguranca_social",
            "pis pasep nis de_eleitor titulo_eleitoral titulo_eleitor ctps renavam rne rnm crnm",
            "de_reservista carteira_de_trabalho titulo_de_residencia autorizacao_de_residencia bilhete_de_identidade",
        ),
        loose_labels=split_words("ni nit titulo cc"),
    ),
    HEALTH_ID: Cues(
        labels=split_words(
            "nhs_number nhs_no nhs_id chi_number medicare_number medicare_id medicare_card medicaid_number",
            "medicaid_id mbi mrn medical_record health_id health_card health_number insurance_id ehic ghic",
            "utente numero_sns numero_do_sns cns cartao_sus cartao_do_sus numero_do_sus meu_sus nacional_de_saude",
        ),
        loose_labels=split_words("nhs medicare", "sns sus"),
    ),
    BANK_ACCOUNT: Cues(
        labels=split_words(
            "account_number account_numbers account_no account_num acct_no acct_number acc_no bank_account",
            "checking_account savings_account current_account routing_number routing_no aba_number aba_routing",
            "transit_number sort_code sortcode bsb",
            "nib conta_corrente conta_poupanca conta_bancaria conta_salario conta_numero conta_no",
            "numero_conta numero_da_conta numero_de_conta",
        ),
        loose_labels=split_words("routing aba", "conta poupanca"),
    ),
    BANK_DETAIL: Cues(labels=frozenset(), loose_labels=split_words("account acct routing", "agencia ag conta cc c_c")),
    LICENSE_PLATE: Cues(
        labels=split_words(
            "license_plate licence_plate license_plates licence_plates number_plate plate_number plate_no",
            "registration_plate reg_plate vehicle_registration car_registration vehicle_reg car_reg vrm",
        ),
        loose_labels=split_words("plate plates reg registration", "placa placas matricula"),
    ),
    REFERENCE: Cues(
        labels=split_words(
            "order orders invoice ticket tracking reference ref uuid sku part serial isbn ean upc gtin imei barcode",
            "version build commit hash port ports",
            "pid timestamp ts epoch unix transaction txn receipt booking confirmation",
            "seed offset size count total amount balance price model item product batch shipment po policy zip patent",
            "pedido pedidos protocolo fatura nota_fiscal nf nfe boleto rastreio rastreamento versao porta serie",
            "chamado processo transacao lote saldo preco produto matricula contrato reserva placa comprovante",
            "plate application txid flight voo rma",
        ),
        # Too vague to overrule a check digit or a layout that only phone numbers have.
        hints=split_words(
            "id ids account value code error case issue job run the_call api_call function_call",
            "conta valor codigo erro nota",
        ),
    ),
}

# Words in capitals that stand beside a code without being part of it.
NOT_CODE_PARTS = split_words("A I AND OR IS ON IN AT TO FOR THE MY NO NR NUM ID OK US USA UK", "E O OU DE DO DA EM SSP")

# May lead from a verb to its value: "call Ada on X".
PREPOSITIONS = split_words("at on to from via", "no pelo para pra pro em")

# May stand between a label and its value: "my phone number is now X".
LINKING_WORDS = PREPOSITIONS | split_words(
    "number numbers num nr n address is was are s it its the a my his her their our your me us him them new old now",
    "or and of for back as changed here this that again still just",
    "numero numeros nro e eh era o os meu minha seu sua dele dela de do da novo nova ou agora aqui esse este sao",
    "mudou gente credito debito",
)

# The word after these is whose value it is, and may be any name: "o CPF da Bia é X".
OWNER_WORDS = split_words("for of", "do da")

# Follow a quantity.
UNITS = split_words(
    "ms ns seconds secs minutes hours days times bytes kb mb gb rows records lines items users people tokens requests",
    "results views steps points km miles kg usd eur gbp brl dollars euros pounds segundos minutos horas dias vezes",
    "linhas registros itens usuarios pessoas pontos reais anos meses semanas metros min quadras characters chars",
    "digits bits years months weeks caracteres digitos",
)

# What people say about a password, as opposed to what it is: "my password is wrong". Participles need no entry.
PASSWORD_REMARKS = split_words(
    "wrong right correct incorrect invalid valid weak strong long short fine good bad okay safe unsafe secure insecure",
    "blank empty null none unknown same different similar new old gone lost stolen broken forgotten hidden shown known",
    "written sent kept reset set there here this that these those what which where when why how not too very also and",
    "but with your our their his her they them you can could would does did have has had need needs must never only",
    "easy hard simple complex random unique private secret public optional mandatory necessary temporary default stale",
    "important sensitive case-sensitive below above inside somewhere elsewhere online offline plaintext ready done due",
    "enough better worse longer shorter stronger weaker mine yours nothing something please thanks help link click",
    "instead manager managers policy recovery protection authentication login prompt usual follows hash",
    "kinda sorta pretty quite way super rather almost maybe though anyway again today behind under after before",
    "until because stuck weird odd dumb silly annoying terrible awful",
    "text string input field error out off down up back than more less about from into the for was are one all any",
    "errada errado certa certo correta incorreta fraca forte longa curta boa ruim segura insegura vazia nula igual",
    "mesma diferente antiga velha facil dificil simples complexa unica secreta pessoal opcional necessaria importante",
    "minha sua nossa dele dela essa esta aquela qual como onde quando nao muito bem tambem que uma com sem mais menos",
    "grande pequena segredo expirou venceu abaixo acima sempre nunca favor erro esqueci preciso isso outra",
    "normal anterior meio bastante demais mesmo",
)

# Follow a number or the word "rua" in ordinary talk: "a 20 minute drive", "na rua há 20 minutos".
NOT_STREET_NAMES = split_words(
    "a an the this that my our your his her their on in at to of for from by with and or is was are were it we i you",
    "down up off across along into over near per more other different new big small long short am pm minute min mins",
    "hour hr day week month year mile km k block blocks second lane lanes way cars guys kids friends of gb tb mb inch",
    "o os as um uma uns umas no na nos nas em por pelo pela para pra pro com sem ha faz ate desde que foi era tem",
    "tinha esta estava ta fica ficou vai ja so mais quase toda todo dia hoje ontem cerca entre depois antes e ou mas",
    "tipo",
)

DIGIT_WORDS = {
    word: str(digit)
    for digit, line in enumerate(
        (
            "zero oh",
            "one um",
            "two dois",
            "three três tres",
            "four quatro",
            "five cinco",
            "six seis meia",
            "seven sete",
            "eight oito",
            "nine nove",
        )
    )
    for word in line.split()
}
