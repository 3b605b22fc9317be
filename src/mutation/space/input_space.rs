//! The inputs that a case allows: a space for each argument, and what ties arguments together.

use super::draw::DrawBias;
use super::value_space::{ValueShape, ValueSpace};
use crate::mutation::input::Input;
use crate::random::Random;
use crate::suite::Case;
use crate::value::Value;

/// The inputs that a case allows.
pub struct InputSpace {
    /// The space of each argument.
    pub args: Vec<ValueSpace>,
    equal_lengths: Vec<EqualLengths>,
}

/// Two list arguments that have one length in every example, and so must keep to that.
struct EqualLengths {
    leader: usize,
    /// The later argument, which is drawn again if its length is not the leader's.
    follower: usize,
}

impl InputSpace {
    /// The space that a case's contract and its written visible fixtures describe.
    ///
    /// Generated fixtures are no examples: they say nothing about the domain, and may be from before
    /// a change to it.
    pub fn of(case: &Case) -> InputSpace {
        let written = case.visible.iter().filter(|fixture| !fixture.generated);
        let examples: Vec<&Input> = written.map(|fixture| &fixture.args).collect();
        let fields = case.contract.signature.args.iter().zip(&case.contract.domains);
        let mut args = Vec::new();
        for (arg, (field, domain)) in fields.enumerate() {
            let values: Vec<&Value> = examples.iter().map(|example| &example[arg]).collect();
            args.push(ValueSpace::of(&field.ty, domain, &values));
        }
        InputSpace { equal_lengths: find_equal_lengths(&args, &examples), args }
    }

    pub fn draw(&self, random: &mut Random, bias: DrawBias) -> Input {
        let input = self.args.iter().map(|space| space.draw(random, bias)).collect();
        self.match_lengths(input, random)
    }

    /// A copy of `input` with another value for one argument.
    pub fn with(&self, input: &Input, arg: usize, value: Value, random: &mut Random) -> Input {
        let mut input = input.clone();
        input[arg] = value;
        self.match_lengths(input, random)
    }

    /// Draws again each list that must be as long as an earlier one, and is not.
    fn match_lengths(&self, mut input: Input, random: &mut Random) -> Input {
        for &EqualLengths { leader, follower } in &self.equal_lengths {
            let length = input[leader].items().len();
            if input[follower].items().len() != length {
                let space = &self.args[follower];
                input[follower] = space.draw_with_length(length, random, DrawBias::USUAL);
            }
        }
        input
    }
}

/// Ties each list to the first one that is as long as it in every example. Lists whose length never
/// varies are left out, since their lengths may agree by chance.
fn find_equal_lengths(args: &[ValueSpace], examples: &[&Input]) -> Vec<EqualLengths> {
    let mut found = Vec::new();
    let mut varying_lists = Vec::new();
    for (arg, space) in args.iter().enumerate() {
        let own = lengths(examples, arg);
        let varies = own.iter().min() < own.iter().max();
        if !varies || !matches!(space.shape, ValueShape::List(_)) {
            continue;
        }
        if let Some(&leader) = varying_lists.iter().find(|&&it| lengths(examples, it) == own) {
            tracing::debug!(leader, follower = arg, "drawing two list arguments with one length");
            found.push(EqualLengths { leader, follower: arg });
        }
        varying_lists.push(arg);
    }
    found
}

/// The length of one argument in each example.
fn lengths(examples: &[&Input], arg: usize) -> Vec<usize> {
    examples.iter().map(|example| example[arg].items().len()).collect()
}
