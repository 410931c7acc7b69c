import pytest

from memory.privacy.scrubbing import scrub_text

KEPT = [
    "",
    "We moved the B2 bucket to S3",
    "a[::2]",
    "part number 912-34-5678",
    "Ｆｕｌｌ-width,  odd\u00a0spaces, 👩\u200d💻 and %20 stay\tas typed\r\n",
    # Things with an "at"
    "pnpm add @scope/pkg@2.10.3 left-pad@latest tool@1.0.0-beta.rc",
    "uses: actions/checkout@v4",
    "icon@3x.webp and getty@tty1.service",
    "git clone git@example.org:team/repo.git",
    "ssh -p 2222 deploy@build.example.org",
    "root@localhost",
    "thanks @ada.king and @bo",
    "@pytest.mark.django_db",
    "y = weights @ inputs.mean",
    "https://example.org/@ada.king/posts",
    "Look at example.org or at settings.py",
    "I work at example dot com",
    "She was at the dot com party",
    "The docs live at docs.example.org/start",
    "Ada is an engineer at Yahoo",
    "contact support at example.org/help",
    "we met at noon. It was fine",
    "log in at outlook.com",
    "email support at Example.com",
    "my email is hosted at example.com",
    "a arroba do boi subiu",
    # Versions, addresses and hashes
    "Firefox 128.0.6613.119, kernel 6.8.0-1021-aws, build 10.0.19045.3803",
    "my phone runs 17.4.1.2024",
    "1.2.0+20250314093000",
    "call the service at 192.168.100.200:8080",
    "ports 8000-9000 and 30000-32767",
    "sha 4111111111111111abcdef0123456789abcdef01",
    "00000000-0000-4000-8000-202555014312",
    "11111111-2222-3333-4444-555555555555",
    # References
    "order 2025550143",
    "order no. 202-555-0143",
    "call me about order 2025550143",
    "I called about ticket #12345678",
    "tracking number 9400 1000 0000 0000 0000 00",
    "order 4111111111111111",
    "pedido 52998224725",
    "protocolo nº 21998765432",
    "ISBN 978-3-16-148410-0 or 0-306-40615-2",
    "INV-202-555-0143",
    "IMEI 490154203237518",
    "my phone's serial is 83920174655",
    "Seattle, WA 98101-1234",
    "user 80351110224678912",
    # Times
    "1748503543012",
    "the call started at 1748503543",
    "card declined at 1748503543012",
    "call me on 2025-03-14 10:30",
    "call me on 14.03.2025",
    "call on 03/14/2025 at 10",
    "call at 10:30 - 11:45",
    "phone support 0900-1700",
    "phones 2019-2024",
    "me liga dia 14-03-2025",
    "2025-03-14 09:30:00.123456+0100",
    "card 2025-03-14 2025-04-14",
    # Amounts
    "The phone is $1299999",
    "o celular custa R$ 1.299.000,00",
    "the call returned 2147483647",
    "the number is 4294967295",
    "the answer is 12345678",
    "employee number 2025550143",
    "key 3704 0044 0532 0130 00",
    "key 3524 0112 3456 7800 0190 5500 1000",
    "the call took 1234567 ms",
    "we sent messages to 2500000 users",
    "revenue +12 500 000 this year",
    "mobile 1 250 000, desktop 2 400 000",
    "at +38.7222524, -9.1393366",
    "pi is 3.141592653589793 and 0.4111111111111111 is not",
    "sizes 128 256 512 1024 2048 4096",
    "2019 2020 2021 2022 2023",
    "one two three four five six seven eight",
    # Files and links
    "IMG_20250314_093000.jpg and scan_21998765432.pdf",
    "https://example.org/status/4111111111111111",
    "https://example.org/questions/52998224725/how-to",
    "https://example.org/mobile/12345678/review",
    "<div>List<T></div> and <EMAIL_ADDRESS> 12345678",
]


@pytest.mark.parametrize("text", KEPT)
def test_ordinary_text_is_left_as_typed(text):
    scrubbed = scrub_text(text)

    assert scrubbed == text
    assert scrubbed.findings == ()
