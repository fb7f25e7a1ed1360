"""Everyday English that WordNet's antonyms leave out."""

from spacy_sts.lexicon.word_lists import word_set

# Each line is one opposition: any word on its left is opposed to any on its right.
OPPOSITIONS = """
increase rise raise grow growth climb gain jump soar surge boost expand extend spike rally hike \
go_up turn_up higher lengthen enlarge | decrease fall drop decline reduce reduction lower cut \
shrink sink plunge slump dip slide tumble slash contract plummet go_down turn_down shorten
improve better recover strengthen ease relieve help | worsen worse deteriorate weaken aggravate harm
accept approve grant allow permit authorize confirm admit uphold pass | reject deny refuse decline \
forbid prohibit ban block veto turn_down overturn revoke
enable activate turn_on switch_on unblock | disable deactivate turn_off switch_off block
start begin launch resume open continue | stop end finish halt pause suspend shut_down cease
open reopen | close shut
add insert include attach install | remove delete exclude omit detach erase uninstall
create save keep restore retain | delete destroy discard erase throw_away
book confirm renew schedule place | cancel call_off
hire recruit employ appoint | fire dismiss sack lay_off
join enter | leave quit exit resign
arrive arrival land | depart departure leave take_off
succeed success pass successful | fail failure flunk
win victory beat defeated defeats | lose loss
profit gain surplus earn | loss deficit lose
find | lose misplace
buy purchase buyer acquire | sell seller sale
send give sender | receive recipient
lend loan | borrow
teach | learn
deposit credit | withdraw withdrawal debit
charge | refund
love like enjoy adore | hate dislike detest loathe
praise compliment | criticize criticise condemn blame
support back endorse favor favour | oppose
agree | refuse disagree
convict guilty | acquit innocent
arrest detain capture | release free
fix repair mend | break damage
work functional | broken faulty
good great excellent wonderful fantastic amazing positive best delicious tasty | bad poor \
terrible awful horrible dreadful negative worst disgusting
well | badly poorly
happy pleased satisfied glad delighted | sad unhappy angry upset disappointed
polite friendly kind helpful courteous | rude hostile
cheap inexpensive affordable | expensive costly pricey
fast quick quickly rapid rapidly speed_up accelerate | slow slowly sluggish slow_down
early ahead | late delayed behind
easy simple | hard difficult complicated complex
big large huge major enormous | small tiny little minor
hot warm heat | cold cool chilly freezing
mild slight minor gentle | severe serious intense
safe harmless benign | dangerous risky harmful malignant
healthy | sick ill
high elevated | low
quiet silent | loud noisy
clean | dirty filthy
fresh | stale rotten
full crowded occupied | empty vacant
present | absent missing
required mandatory compulsory | optional voluntary
free | paid
maximum maximize | minimum minimize
always often frequently | rarely seldom
next following | last previous
first | last final
tomorrow | yesterday
morning | evening night afternoon
summer | winter
asleep | awake
public | private
manual manually | automatic automatically
tighten | loosen relax
exceed beat | miss
catch hit | miss
show reveal display | hide conceal
login log_in sign_in | logout log_out sign_out
front | back rear
cause promote encourage | prevent discourage inhibit
interesting exciting entertaining | boring dull
active | suspended expired dormant
comply obey follow | violate breach ignore
reward | punish penalize
attack | defend
forward forwards | backward backwards
bright brighten | dark dim darken
alive survive live | dead die
modern new recent | old ancient outdated
rich wealthy | poor broke
plentiful abundant surplus | scarce shortage
smooth | rough bumpy
soft | firm hard loud
spacious roomy | cramped
permanent permanently | temporary temporarily
true correct right accurate | false wrong
punctual | late delayed
board embark | disembark
freeze | thaw melt
save | spend waste
pick_up | drop_off put_down
put_on | take_off
sit sit_down | stand stand_up
whisper | shout
laugh smile | cry frown
ask question | answer reply
admit | discharge
gain | shed
subscribe opt_in | cancel opt_out
"""

OPPOSED_PREFIXES = (
    ("up", "down"), ("in", "out"), ("in", "ex"), ("im", "ex"), ("over", "under"), ("pre", "post"),
    ("hyper", "hypo"), ("on", "off"), ("en", "de"), ("in", "de"), ("pro", "anti"), ("max", "min"),
    ("north", "south"), ("east", "west"), ("micro", "macro"),
)  # fmt: skip
NEGATIVE_PREFIXES = ("un", "non", "dis", "in", "im", "il", "ir", "de", "mis", "anti", "ab")
RELIABLE_PREFIXES = ("un", "non", "anti")

OPPOSED_PARTICLES = (
    ("on", "off"), ("in into inside within", "out outside"), ("up", "down"), ("before", "after"),
    ("above over more", "below under less fewer"), ("most", "least fewest"), ("for", "against"),
    ("many most more", "few"), ("toward towards", "away"), ("ahead", "behind"),
    ("> >= ≥", "< <= ≤"),
)  # fmt: skip
SAME_WITH_EITHER_PARTICLE = word_set("fill burn slow write close tie")

NEGATIVE_IN_SENSE = word_set(
    """
    absent absence anonymous avoid bad ban bar barred blank block break broken busy cancel cease
    clear close closed crash dead decline delay deny discontinue dismiss down empty error exclude
    except exempt expire fail failure false fault faulty few forbid forget free freeze halt hard
    hate ignore illegal instead lack late little lose loss miss missing negative neglect normal off
    offline omit only oppose optional out outstanding overdue pending poor poorly prevent problem
    prohibit quit rather refrain refuse reject remain rule secret shut silent skip stay stop
    struggle stuck suspend too trouble unless vacant void waive withhold wrong yet zero 0 away
    difficulty against alone short same stall doubt different differ broke useless lacking gone
    drain withdraw
    """
)
"""Words that a paraphrase may use in place of a negation. They raise no conflict themselves."""
BOUNDS = word_set("more less fewer later earlier sooner until")

SYMMETRIC = word_set(
    """
    meet marry married wed divorce date resemble equal equivalent match similar same different
    differ like unlike alike near next beside close adjacent opposite border neighbor neighbour
    merge collide clash compete cooperate collaborate partner mix combine blend compare comparison
    difference between versus vs v plus play tie draw friend sibling cousin colleague related
    connect link associate correlate interact compatible chat swap exchange along together far
    distance parallel separate
    """
)
SYMMETRIC_BEFORE_WITH = word_set("talk speak agree argue work share dance live fight lunch dinner")
COORDINATORS = word_set("and or nor but while whereas , ; & / . - as well also")
