"""Bank and government numbers, each between ⟦ and ⟧."""

CASES = {
    "IBAN_CODE": [
        "pay ⟦GB82 WEST 1234 5698 7654 32⟧ by Friday",
        "⟦gb82west12345698765432⟧",
        "IBAN⟦DE89370400440532013000⟧",
        "⟦PT50 0002 0123 1234 5678 9015 4⟧ é o meu",
        "⟦BE68-5390-0754-7034⟧ 2025",
        "⟦FR14 2004 1010 0505 0001 3M02 606⟧",
        "mistyped: ⟦DE89 3704 0044 0532 0130 01⟧",
        "iban ⟦DE89 3704 0044 0532 013⟧ is short",
    ],
    "US_SSN": [
        "it's ⟦219-09-9999⟧.",
        "ssn ⟦219099999⟧",
        "SS# ⟦219.09.9999⟧",
        "my social is ⟦219 09 9999⟧",
        "ITIN: ⟦912-70-1234⟧",
        "⟦219099999⟧ is my SSN",
        "What's your SSN? Sure, ⟦219099999⟧",
    ],
    "PASSPORT": [
        "passport ⟦C01X00T47⟧ expires 2031",
        "meu passaporte é ⟦FZ123456⟧",
        "Passport No ⟦123456789⟧",
        "renewed my passport, the new one is ⟦PA1234567⟧",
        "passport #⟦k1234567⟧",
        "passaporte nº ⟦GA 123456⟧",
        "⟦12AB34567⟧ is my passport number",
    ],
    "DRIVER_LICENSE": [
        "driving licence ⟦MORGA753116SM9IJ⟧",
        "DL# ⟦A123-456-78-901-0⟧",
        "my driver’s license number is ⟦123 456 789⟧, from New York",
        "drivers license ⟦WDL4B7123K9Z⟧",
        "license no. ⟦B7654321⟧",
    ],
    "BR_CNPJ": ["⟦11.222.333/0001-81⟧", "⟦11222333000181⟧", "⟦12.ABC.345/01DE-35⟧", "cnpj ⟦12abc34501de35⟧"],
    "BR_RG": ["⟦12.345.678-X⟧", "RG: ⟦MG-12.345.678⟧ SSP", "meu rg é ⟦123456789⟧", "identidade nº ⟦1.234.567⟧"],
    "BR_CNH": ["CNH ⟦12345678900⟧", "carteira de motorista: ⟦123 456 789 00⟧", "registro da habilitação ⟦01234567890⟧"],
    "BR_CEP": ["⟦01310-100⟧", "cep ⟦01310100⟧", "CEP: ⟦01.310-100⟧", "código postal ⟦1100-148⟧ Lisboa"],
    "BR_PIX_KEY": [
        "meu pix: ⟦3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f0a9c37⟧",
        "⟦3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f0a9c37⟧ é a chave pix",
        "00020126580014br.gov.bcb.pix0136⟦3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f0a9c37⟧5204",
    ],
}
