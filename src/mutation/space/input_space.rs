//! The inputs that a case allows: a space for each argument, and what ties arguments together.

use super::draw::DrawBias;
use super::infer::{Inference, Reach, numbers_in};
use super::relation::Relation;
use super::value_space::ValueSpace;
use crate::mutation::input::Input;
use crate::random::Random;
use crate::suite::{Case, Domain};
use crate::value::Value;

/// How many inputs are drawn to see whether a relation holds anyway.
const DRAWS_TO_IMPLY: usize = 200;
/// How many valid inputs must have been seen, before what they share is taken to be required.
const VALID_TO_LEARN_FROM: usize = 12;
/// One draw in this many is left free of what was learned, in case too much was.
const UNLEARNED_ONE_IN: usize = 8;
/// Where the reference's arithmetic can be exact, one draw in this many is on one of these grids.
const ON_A_GRID_ONE_IN: usize = 4;
const GRIDS: [f64; 4] = [1.0, 1.0, 0.5, 0.25];

/// What the reference's source shows of the inputs that are worth drawing.
#[derive(Clone, Default)]
pub struct Clues {
    pub numbers: Vec<f64>,
    pub strings: Vec<String>,
    /// Whether it decides only by sums and products, which are exact for short binary fractions.
    pub has_exact_arithmetic: bool,
}

/// The inputs that a case allows, as far as can be told without running its preconditions.
pub struct InputSpace {
    /// The space of each argument.
    pub args: Vec<ValueSpace>,
    /// Where `args` go beyond the written fixtures, the spaces that go less far and further.
    tiers: Option<Tiers>,
    /// What the written fixtures have in common, where the contract does not say what is valid.
    pub(super) assumed: Vec<Relation>,
    /// What every valid input so far has had in common, where the contract does say.
    learned: Vec<Relation>,
    /// Every relation that the arguments could have.
    candidates: Vec<Relation>,
    pub clues: Clues,
}

/// The spaces of the arguments at each other [`Reach`].
struct Tiers {
    near: Vec<ValueSpace>,
    small: Vec<ValueSpace>,
    far: Vec<ValueSpace>,
}

/// The arguments of the fixtures that a person wrote.
///
/// Generated fixtures are no examples: they say nothing about the domain, and may be from before a
/// change to it.
pub fn written_inputs(case: &Case) -> Vec<&Input> {
    case.fixtures().filter(|fixture| !fixture.generated).map(|fixture| &fixture.args).collect()
}

impl InputSpace {
    /// The space that a case's contract and its written fixtures describe. An error names an argument
    /// whose domain allows no value.
    pub fn of(case: &Case, clues: Clues) -> Result<InputSpace, String> {
        let is_stated = case.contract.preconditions.are_stated();
        let words = words_of_preconditions(case);
        let mut numbers = clues.numbers.clone();
        numbers
            .extend(words.iter().filter_map(|it| it.parse().ok()).filter(|x: &f64| x.is_finite()));
        let inference = Inference {
            reach: if is_stated { Reach::Beyond } else { Reach::Examples },
            is_an_item: false,
            mixes_numbers: words.contains(&"int") && words.contains(&"float"),
            numbers: &numbers,
            strings: &clues.strings,
        };
        let args = spaces(case, inference)?;
        let mut tiers = None;
        if is_stated {
            tiers = Some(Tiers {
                near: spaces(case, Inference { reach: Reach::Examples, ..inference })?,
                small: spaces(case, Inference { reach: Reach::Small, ..inference })?,
                far: spaces(case, Inference { reach: Reach::Far, ..inference })?,
            });
        }
        let mut space = InputSpace {
            candidates: Relation::candidates(&args),
            args,
            tiers,
            assumed: Vec::new(),
            learned: Vec::new(),
            clues: Clues { numbers, ..clues },
        };
        if !is_stated {
            space.assume_what_is_written(case);
        }
        Ok(space)
    }

    fn assume_what_is_written(&mut self, case: &Case) {
        for relation in self.shared_by(&written_inputs(case)) {
            if may_be_assumed(relation, &case.contract.domains) && !self.implies(relation) {
                self.assumed.push(relation);
            }
        }
    }

    /// The relations that hold of all these inputs, and not by an accident of empty lists.
    pub(super) fn shared_by(&self, inputs: &[&Input]) -> Vec<Relation> {
        let mut shared = self.candidates.clone();
        shared.retain(|it| inputs.iter().all(|input| it.holds(input)) && it.is_borne_out(inputs));
        shared
    }

    /// Whether a relation holds of whatever is drawn.
    pub(super) fn implies(&self, relation: Relation) -> bool {
        let mut random = Random::new(0, "implied");
        let mut drawn = (0..DRAWS_TO_IMPLY).map(|_| self.draw(&mut random, DrawBias::USUAL));
        drawn.all(|input| relation.holds(&input) || !self.keeps_to_assumptions(&input))
    }

    /// Makes later draws have what these inputs, which the preconditions allow, have in common.
    pub fn learn_from(&mut self, valid: &[Input]) {
        if valid.len() >= VALID_TO_LEARN_FROM {
            self.learned = self.shared_by(&Vec::from_iter(valid));
            tracing::debug!(relations = ?self.learned, "every valid input has these, so draws will");
        }
    }

    pub fn keeps_to_assumptions(&self, input: &Input) -> bool {
        self.assumed.iter().all(|relation| relation.holds(input))
    }

    pub fn draw(&self, random: &mut Random, mut bias: DrawBias) -> Input {
        if self.clues.has_exact_arithmetic && random.one_in(ON_A_GRID_ONE_IN) {
            bias.grid = Some(*random.pick(&GRIDS));
        }
        let mut input = Vec::new();
        let mut constants = bias.constants.to_vec();
        let usual = self.any_tier(random);
        for arg in 0..self.args.len() {
            let space = &if random.one_in(4) { self.any_tier(random) } else { usual }[arg];
            let value = space.draw(random, DrawBias { constants: &constants, ..bias });
            // A later argument is often compared with the items of a list.
            if space.list().is_some() {
                constants.extend(numbers_in(&value).into_iter().take(8));
            }
            input.push(value);
        }
        if random.one_in(bias.special_one_in) {
            let coincidences: Vec<&Relation> =
                self.candidates.iter().filter(|it| is_worth_a_try(it)).collect();
            if !coincidences.is_empty() {
                random.pick(&coincidences).enforce(&mut input, self.widest(), random, bias);
            }
        }
        self.tie(input, random, bias)
    }

    /// The spaces of the arguments at one reach, chosen at random.
    fn any_tier(&self, random: &mut Random) -> &[ValueSpace] {
        let Some(Tiers { near, small, far }) = &self.tiers else { return &self.args };
        let weighted = [near, near, small, small, &self.args, &self.args, far];
        weighted[random.below(weighted.len())]
    }

    /// The spaces in which an input may be changed, so that a relation holds.
    fn widest(&self) -> &[ValueSpace] {
        self.tiers.as_ref().map_or(&self.args, |tiers| &tiers.far)
    }

    /// Draws an input that has some relations at random, in the hope that those are what is required.
    /// Those that the `written` inputs share are the likeliest.
    pub fn guess(&self, written: &[&Input], random: &mut Random) -> Input {
        let mut input = self.draw(random, DrawBias::USUAL);
        let mut chosen = Vec::new();
        let others_one_in = 2 + random.below(self.candidates.len() / 2 + 1);
        for &relation in &self.candidates {
            let is_likely = written.iter().all(|input| relation.holds(input))
                && (!written.is_empty() || matches!(relation, Relation::SameSize(..)));
            if random.one_in(others_one_in) || is_likely && !random.one_in(3) {
                chosen.push(relation);
            }
        }
        self.enforce(&chosen, &mut input, random, DrawBias::USUAL);
        input
    }

    /// A copy of `input` with another value for one argument.
    pub fn with(&self, input: &Input, arg: usize, value: Value, random: &mut Random) -> Input {
        let mut input = input.clone();
        input[arg] = value;
        self.tie(input, random, DrawBias::USUAL)
    }

    /// A copy of `input` with one to three small changes.
    pub fn vary(&self, input: &Input, random: &mut Random, bias: DrawBias) -> Input {
        let mut input = input.clone();
        for _ in 0..input.len().min(1) * *random.pick(&[1, 1, 2, 3]) {
            let arg = random.below(input.len());
            input[arg] = self.args[arg].vary(&input[arg], random, bias);
        }
        self.tie(input, random, bias)
    }

    /// Makes the relations hold that are assumed or learned.
    fn tie(&self, mut input: Input, random: &mut Random, bias: DrawBias) -> Input {
        self.enforce(&self.assumed, &mut input, random, bias);
        if !self.learned.is_empty() && !random.one_in(UNLEARNED_ONE_IN) {
            self.enforce(&self.learned, &mut input, random, bias);
        }
        input
    }

    fn enforce(
        &self,
        relations: &[Relation],
        input: &mut Input,
        random: &mut Random,
        bias: DrawBias,
    ) {
        // Making one true can make an earlier one false.
        for relation in relations.iter().chain(relations) {
            relation.enforce(input, self.widest(), random, bias);
        }
    }
}

/// The names and the numbers in a case's `requires` and `inputs`.
fn words_of_preconditions(case: &Case) -> Vec<&str> {
    let preconditions = &case.contract.preconditions;
    let texts = preconditions.requires.iter().chain(preconditions.inputs.iter().map(|it| &it.text));
    texts.flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '.')).collect()
}

fn spaces(case: &Case, inference: Inference) -> Result<Vec<ValueSpace>, String> {
    let examples = written_inputs(case);
    let fields = case.contract.signature.args.iter().zip(&case.contract.domains);
    let mut spaces = Vec::new();
    for (arg, (field, domain)) in fields.enumerate() {
        let values: Vec<&Value> = examples.iter().map(|example| &example[arg]).collect();
        let space = inference.space(&field.ty, domain, &values);
        spaces.push(space.map_err(|why| format!("`{}` allows no value: {why}", field.name))?);
    }
    Ok(spaces)
}

/// Whether a relation that the written fixtures share is kept to, or the domains say otherwise.
fn may_be_assumed(relation: Relation, domains: &[Domain]) -> bool {
    match relation {
        // Ranges have the signs. Repeats are drawn, since they break much code, and the author is told.
        Relation::Positive { .. } | Relation::Unique(_) => false,
        Relation::Below { low, high, .. } => domains[low].range == domains[high].range,
        Relation::Within { arg, .. } => {
            !domains[arg].range.as_ref().is_some_and(|(low, _)| low.as_f64() < Some(0.0))
        }
        _ => true,
    }
}

/// Whether a relation makes an input that random draws would miss, and that code often treats apart.
fn is_worth_a_try(relation: &Relation) -> bool {
    matches!(relation, Relation::Sorted { .. } | Relation::Member { .. } | Relation::Rectangular(_))
}
