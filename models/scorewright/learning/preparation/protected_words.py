"""How lending data names and spells protected attributes, in its main languages."""

# ruff: noqa: RUF001  Other alphabets are meant here.

from typing import NamedTuple

from scorewright.tables.header_words import vocabulary


class Attribute(NamedTuple):
    """The surer a sign is, the less of a header it has to be."""

    stems: frozenset[str]  # Anywhere in the header, once its words are run together.
    words: frozenset[str]  # One of its words.
    names: frozenset[str]  # All of it, but for `FILLERS` and `PEOPLE`.
    values: frozenset[str]  # Words in its cells.


def _attribute(stems: str, words: str = "", names: str = "", values: str = "") -> Attribute:
    return Attribute(*map(vocabulary, (stems, words, names, values)))


AGE, ORIGIN, POSTCODE, SEX = "age or birth", "nationality or birthplace", "postcode", "sex"

ATTRIBUTES = {
    ORIGIN: _attribute(
        """nationalit nacionalit nacionalida nazionalit citizenship ciudadania cidadania
        cittadinanza staatsang staatsb obywatelstw narodowo narodnost obcanstv medborgar
        kewarganegaraan quoctich birthplace placeofbirth cityofbirth stateofbirth countryofbirth
        birthcountry geburtsort geburtsland countryoforigin origincountry nationalorigin
        nativecountry paisdeorig paisorig herkunftsland naturalidade foreignworker foreignnational
        foreignborn gastarb immigra migrationshinter mothertongue nativelanguage natorigin
        statsborger kansalaisuu allampolgar cetateni passportcountry residencepermit
        aufenthaltstitel ιθαγένεια гражданств национальн 国籍 籍贯 出生地 국적 جنسية""",
        "foreigner auslander extranjero estrangeiro straniero uyruk uyrugu migrant expat",
        "foreign citizen uscitizen noncitizen etranger nation visastatus",
        """american british german french italian spanish portuguese polish romanian turkish indian
        chinese mexican brazilian russian ukrainian dutch irish nigerian pakistani filipino syrian
        moroccan vietnamese deutsch türkisch citizen foreigner foreign national""",
    ),
    SEX: _attribute(
        """gender geschlecht geslacht cinsiyet sukupuoli pohlavi kelamin gioitinh pregnan famges
        salutation sexualorient 性别 性別 성별 เพศ""",
        """sex sexo sexe sesso genero gendr gndr
        płeć kjønn female male пол стать الجنس anrede jantina φύλο geschl jinsia kasarian جنسیت""",
        """genre genere kön køn sugu nem pol spol woman man mujer custsex appsex sexcode sexcd
        civilite جنس""",
        """male female man woman men women masculino femenino feminino hombre mujer homem mulher
        homme femme masculin féminin männlich weiblich mann frau herr maschio femmina maschile
        femminile uomo donna vrouw kobieta mężczyzna erkek kadın pria wanita laki perempuan
        мужской женский муж жен мужчина женщина 男 女 男性 女性 남 여 남성 여성 남자 여자 ذكر أنثى
        masc fem muž žena mies nainen kvinna kvinne kvinde mand férfi sr sra dhr mevr
        mr mrs ms miss monsieur madame""",
    ),
    "marital status": _attribute(
        """marital marriage married matrimonia civilstatus familystatus famstat personalstatus
        relationshipstatus estadocivil estcivil edocivil etatcivil statocivile starecivila
        situationfamil situationdefamil familienstand zivilstand verheiratet burgerlijkesta
        stancywiln rodinnystav civilstand sivilstand siviilisaaty medenidurum medenihal perkawinan
        pernikahan honnhan csaladiallapot divorced семейноеполож сімейнийстан 婚姻 婚否 既婚
        civilstate sitfam estadoconyugal bracnostanje statuskawin statusnikah hasspouse marrstat
        семполож οικογενειακ 配偶者 marstat 결혼 혼인 الحالةالاجتماعية""",
        "widow widowed casado",
        "single spouse",
        """single married unmarried divorced widow widowed widower separated cohabiting marriage
        soltero soltera casado casada divorciado divorciada viudo viuda separado solteiro solteira
        viúvo viúva célibataire marié mariée divorcé veuf veuve pacsé ledig verheiratet geschieden
        verwitwet celibe nubile coniugato sposato divorziato vedovo gehuwd ongehuwd gescheiden
        kawaler panna żonaty zamężna evli bekar dul menikah lajang холост женат замужем разведен
        kawin cerai ogift skild svobodný ženatý rozvedený casatorit necasatorit divortat
        已婚 未婚 离异 既婚 미혼 기혼""",
    ),
    "race": _attribute(
        """ethnic ethniz etnicid hispanic skincolo minoritypop minorityowned hautfarbe volkszugeh
        民族 种族 人種 인종""",
        "race racial raza raça razza rasse rasa etnia ethnie etnie etnik latino caste раса",
        "black white asian minority cor tribe indigenous aboriginal",
        """white black asian caucasian hispanic latino african indigenous islander branca branco
        preta preto parda pardo indígena mestizo""",
    ),
    "religion": _attribute(
        "religi konfession kirchensteuer churchtax wyznanie вероисповед религи 宗教 종교 الديانة",
        "agama creed muslim",
        "faith din",
        """christian catholic protestant orthodox muslim islam jewish hindu buddhist sikh atheist
        católica católico evangélica evangélico katholisch evangelisch kristen katolik""",
    ),
    "disability": _attribute(
        """disabilit handicap discapaci minusval behinder invalidit invalidez niepełnospraw инвалид
        残疾 障害 장애""",
        "deficiência deficiente engelli pcd",
        "disabled pwd severelydisabled",
    ),
    AGE: _attribute(
        """birth geburt geboorte nacimiento nascimento naissance nascita urodzeni narozeni
        dogumtarih dogumyil tanggallahir tgllahir ngaysinh namsinh fechanac fecnac dtnasc datanasc
        lebensalter kundenalter altersgruppe altersklasse seniorcitizen рожден 出生 生日 生年 생년
        ageofborrower ageofapplicant ageofcustomer 人年龄 者年齢 만나이 الميلاد""",
        "dob yob born nasc nacim",
        """custage appage clientage customerage applicantage borrowerage personage agegroup ageband
        agerange ageyears ageyrs borrage elderly 年龄 年齡 年齢 客户年龄 나이 연령 อายุ""",
    ),
    POSTCODE: _attribute(
        """zipcode postcode postalcode postalcd postalarea codigopostal codpostal codepostal
        codicepostale postleitzahl kodpocztowy postakodu postnummer postinumero kodepos pincode
        postaldistrict postalsector censustract zipcd postcd pstlcd iranyitoszam
        homepostal mailingpostal
        почтовыйиндекс 邮编 邮政编码 郵便番号 우편번호 الرمزالبريدي""",
        "zip plz cep eircode",
        "postal psč postnr outcode capresidenza capcliente cpcliente",
    ),
}

# Colours alone may be a car's.
COLOURS = vocabulary("white black branca branco preta preto")
AGE_WORDS = vocabulary(
    """age ages alter edad idade età leeftijd wiek věk ålder ikä vanus yaş yaşı umur usia tuổi
    vârsta umri גיל életkor kor возраст вік العمر ηλικία"""
)
PEOPLE = vocabulary(
    """applicant applicants borrower borrowers coapplicant coborrower customer cust client person
    holder cardholder owner member debtor obligor guarantor spouse partner director user head
    cliente solicitante titular deudor emprunteur demandeur richiedente kunde kunden antragsteller
    klant klienta müşteri клиента заемщика"""
)
THINGS = vocabulary(
    """car cars vehicle veh auto truck bike motor account accounts acct acc loan loans credit file
    bureau trade trades tradeline tr line lines card debt mortgage oldest newest youngest history
    relationship business company firm property building house housing home dwelling asset
    equipment machine tractor sme store shop child children dependent dependant
    collateral device phone email domain address job employment policy invoice arrears
    delinquency vehículo veículo véhicule veicolo voiture coche carro fahrzeug konto konta cuenta
    conta compte conto empresa entreprise firma firmy vivienda imóvel inmueble pojazdu samochodu
    immobilie wohnung logement contract sim araç bina hesap kendaraan авто автомобиля счета"""
)
FILLERS = vocabulary(
    """is has flag flg ind code cd id type status of the in s years year yrs yr days months group
    grp band bucket bin range class cat category current main primary co de del do da du der des
    di anos años ans jahre faixa rango tranche woe
    log ln sq squared scaled norm std"""
)
