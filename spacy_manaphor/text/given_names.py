"""Common English given names with their sex and their short forms."""

from types import MappingProxyType

MALE, FEMALE = "male", "female"

# Each name, then its short forms. Some of those serve both sexes.
_MEN = """
abraham:abe adam adrian alan albert:al,bert,bertie alexander:alex,alec,sandy
alfred:alf,alfie,fred andrew:andy,drew angus anthony:tony archibald:archie arnold
arthur:art augustus:gus barnaby basil benjamin:ben,benny bernard:bernie brian bruce
caleb carl cecil charles:charlie,charley,chuck christopher:chris,kit clarence claude
clive colin cyril daniel:dan,danny david:dave,davy,davie dennis donald:don douglas:doug
duncan edgar edmund:ned,ed edward:ed,eddie,ned,ted,teddy edwin elijah eric ernest:ernie
eugene:gene eustace felix francis:frank frederick:fred,freddy,freddie gabriel geoffrey
george:georgie gerald:gerry,jerry gilbert godfrey gordon graham gregory:greg guy hans
harold:harry,hal harvey hector henry:harry,hal,hank herbert:herb,bertie horace howard
hugh hugo humphrey ian isaac:ike ivan ivo jacob:jake james:jim,jimmy,jimmie,jamie,jem
jasper jeffrey:jeff jeremy john:jack,johnny,johnnie jonathan:jon jose
joseph:joe,joey joshua:josh juan julian keith kenneth:ken kevin laurence:laurie,larry
lawrence:larry leo leonard:len lewis lionel louis luke malcolm marcus mark martin
matthew:matt maurice max michael:mike,mick montague:monty nathan nathaniel:nat
nicholas:nick nigel noah norman oliver:ollie omar oscar owen patrick:pat,paddy paul
percy peter:pete philip:phil,pip pierre ralph raymond:ray reginald:reggie reuben
richard:dick,rick,richie robert:bob,bobby,rob,robin roderick roger roland ronald:ron
rupert ryan samuel:sam,sammy sebastian sidney:sid silas simon solomon stanley:stan
stephen:steve steven:steve stuart theodore:theo,ted,teddy thomas:tom,tommy timothy:tim
tobias:toby victor vincent walter:walt,wally wilfred
william:will,bill,billy,willie,willy
"""
_WOMEN = """
abigail:abby ada adela adelaide agatha agnes alexandra:alex alice amanda:mandy
amelia:emmy,millie amy angela ann:annie,nan,nancy anna anne:annie,nan,nancy augusta
barbara:barb beatrice:bea bertha blanche bridget:biddy carol caroline:carrie,caro
catherine:kitty,kit,kate,cathy,katie cecilia:cissy celia charlotte:lottie
christina:chris,tina christine:chris clara clarissa constance:connie cora cynthia daisy
deborah:debbie diana dinah dora dorothea:dodo,dora dorothy:dolly,dot edith edna
eleanor:nell,nellie,nelly,ellie elinor
elizabeth:eliza,lizzy,lizzie,liz,beth,betty,betsy,bess,bessie
ellen:nell,nellie,nelly elsa elsie emily:em,emmy emma esther:hetty ethel eva eve flora
florence:flo,flossie frances:fanny,fran georgiana gertrude:gertie grace greta
gwendolen:gwen hannah harriet:hattie,hatty helen:nell,nellie helena henrietta:hetty
hester:hetty hilda ida irene isabel:bella,belle isabella:bella,belle jane:jenny,janie
janet jennifer:jen,jenny jessica:jess,jessie joan josephine:jo,josie judith:judy julia
karen katharine:kate,kitty katherine:kate,kitty,kathy,katie laura lena lilian:lily linda
lisa louisa:lou louise:lou lucy lydia mabel margaret:meg,maggie,peggy,madge,peg maria
marian marianne marie marion martha:patty,matty mary:molly,polly matilda:tilly maud mia
mildred:millie miriam monica naomi nina nora olga olive olivia patricia:pat,patty
penelope:penny phoebe priscilla rachel rebecca:becky rosa rosamond rose:rosie ruth
sarah:sally,sadie sophia:sophy,sophie stella susan:sue,susie sybil sylvia teresa:tess
ursula victoria:vicky violet virginia:ginny winifred:winnie
"""


def _entries(table: str) -> list[list[str]]:
    return [entry.replace(":", ",").split(",") for entry in table.split()]


def _sexes() -> dict[str, str]:
    men, women = ({n for names in _entries(t) for n in names} for t in (_MEN, _WOMEN))
    return dict.fromkeys(men - women, MALE) | dict.fromkeys(women - men, FEMALE)


SEX_OF_NAME = MappingProxyType(_sexes())
#: (short form, full form)
SHORT_FORMS = frozenset(
    (short, full) for full, *shorts in _entries(_MEN + _WOMEN) for short in shorts
)
