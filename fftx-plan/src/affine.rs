//! Named indices, affine expressions in them, and the ranges that decide comparisons.

use smallvec::SmallVec;
use std::fmt;
use std::ops::{Add, Mul, Range, Sub};

/// The name of an index, such as `k2a`: a letter for its role, the axis that it comes from, and a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var {
    letter: u8,
    axis: u8,
    level: u8,
}

impl Var {
    /// The axis that the index comes from.
    pub fn axis(self) -> usize {
        self.axis.into()
    }
}

impl fmt::Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(self.letter), self.axis)?;
        match self.level {
            0 => Ok(()),
            level @ 1..=26 => write!(f, "{}", char::from(b'a' + level - 1)),
            level => write!(f, "_{level}"),
        }
    }
}

/// An index that runs over `0..extent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index {
    /// Its name.
    pub var: Var,
    /// The number of its values.
    pub extent: usize,
}

impl Index {
    /// The index named by `letter`, `axis` and `level`. Generated source keeps b, v and w for its buffers and values.
    pub fn new(letter: u8, axis: usize, level: usize, extent: usize) -> Self {
        debug_assert!(!b"bvw".contains(&letter), "an index may not be named {}", char::from(letter));
        Self { var: Var { letter, axis: axis as u8, level: level as u8 }, extent }
    }

    /// The position on `axis` of a problem's input or output.
    pub fn position(axis: usize, extent: usize) -> Self {
        Self::new(b'i', axis, 0, extent)
    }

    /// An index with another letter and extent, named after this one.
    pub fn derived(self, letter: u8, extent: usize) -> Self {
        Self { var: Var { letter, ..self.var }, extent }
    }

    /// Its values.
    pub fn range(self) -> Range<i64> {
        0..self.extent as i64
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}<{}", self.var, self.extent)
    }
}

/// The number of combinations of values of `indices`.
pub fn volume(indices: &[Index]) -> usize {
    indices.iter().map(|index| index.extent).product()
}

/// A constant plus multiples of indices.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Affine {
    /// Sorted by name, with no zero coefficient.
    terms: SmallVec<[(Var, i64); 5]>,
    /// The constant.
    pub constant: i64,
}

impl From<i64> for Affine {
    fn from(constant: i64) -> Self {
        Self { terms: SmallVec::new(), constant }
    }
}

impl From<Var> for Affine {
    fn from(var: Var) -> Self {
        Self { terms: smallvec::smallvec![(var, 1)], constant: 0 }
    }
}

impl From<Index> for Affine {
    fn from(index: Index) -> Self {
        if index.extent > 1 { index.var.into() } else { 0.into() }
    }
}

impl Affine {
    /// The number whose digits are `digits`, the most significant first.
    pub fn number(digits: &[Index]) -> Self {
        digits.iter().fold(Self::default(), |high, &digit| high * digit.extent as i64 + digit)
    }

    /// Each index with its coefficient.
    pub fn terms(&self) -> &[(Var, i64)] {
        &self.terms
    }

    /// The coefficient of `var`.
    pub fn coefficient(&self, var: Var) -> i64 {
        self.terms.iter().find(|term| term.0 == var).map_or(0, |term| term.1)
    }

    /// The value, if it depends on no index.
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// Whether every value is a multiple of `factor`.
    pub fn is_multiple_of(&self, factor: usize) -> bool {
        self.terms.iter().map(|term| term.1).chain([self.constant]).all(|value| value % factor as i64 == 0)
    }

    /// The expression without its constant.
    pub fn linear(&self) -> Self {
        Self { terms: self.terms.clone(), constant: 0 }
    }

    /// The expression with `var` set to 0.
    pub fn without(&self, var: Var) -> Self {
        Self {
            terms: self.terms.iter().copied().filter(|term| term.0 != var).collect(),
            constant: self.constant,
        }
    }

    /// The expression with `var` replaced by `value`.
    pub fn substitute(&self, var: Var, value: &Self) -> Self {
        self.without(var) + value.clone() * self.coefficient(var)
    }
}

impl<T: Into<Affine>> Add<T> for Affine {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        let other = other.into();
        self.constant += other.constant;
        for (var, coefficient) in other.terms {
            match self.terms.binary_search_by_key(&var, |term| term.0) {
                Ok(at) => self.terms[at].1 += coefficient,
                Err(at) => self.terms.insert(at, (var, coefficient)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self
    }
}

impl<T: Into<Affine>> Sub<T> for Affine {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(other.into().mul(-1))
    }
}

impl Mul<i64> for Affine {
    type Output = Self;

    fn mul(mut self, factor: i64) -> Self {
        self.constant *= factor;
        self.terms.iter_mut().for_each(|term| term.1 *= factor);
        self.terms.retain(|term| term.1 != 0);
        self
    }
}

/// The text is also an expression of C.
impl fmt::Display for Affine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self
            .terms
            .iter()
            .map(|&(var, c)| (c, if c.abs() == 1 { var.to_string() } else { format!("{}*{var}", c.abs()) }));
        let constant = (self.constant != 0 || self.terms.is_empty())
            .then(|| (self.constant, self.constant.abs().to_string()));
        terms.chain(constant).enumerate().try_for_each(|(at, (value, text))| {
            let sign = [["", "-"], [" + ", " - "]][at.min(1)][usize::from(value < 0)];
            write!(f, "{sign}{text}")
        })
    }
}

/// The values that indices may take at some place of a formula or program. Later entries hide earlier ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope(Vec<(Var, Range<i64>)>);

impl Scope {
    /// All values of `indices`.
    pub fn of(indices: &[Index]) -> Self {
        Self::default().and(indices)
    }

    /// This scope, and all values of `indices`.
    pub fn and(&self, indices: &[Index]) -> Self {
        Self(self.0.iter().cloned().chain(indices.iter().map(|index| (index.var, index.range()))).collect())
    }

    /// The number of combinations of values of `vars`.
    pub fn count(&self, vars: impl IntoIterator<Item = Var>) -> usize {
        vars.into_iter()
            .filter_map(|var| self.range(var))
            .map(|range| (range.end - range.start) as usize)
            .product()
    }

    /// Calls `body` with `var` confined to `range`.
    pub fn with<T>(&mut self, var: Var, range: Range<i64>, body: impl FnOnce(&mut Self) -> T) -> T {
        self.0.push((var, range));
        let result = body(self);
        self.0.pop();
        result
    }

    /// Calls `body` once for each combination of values of `indices`, the last running fastest.
    pub fn for_each(&mut self, indices: &[Index], body: &mut impl FnMut(&mut Self)) {
        let Some((first, rest)) = indices.split_first() else { return body(self) };
        for value in first.range() {
            self.with(first.var, value..value + 1, |scope| scope.for_each(rest, body));
        }
    }

    /// The values of `var`, if it is in scope.
    pub fn range(&self, var: Var) -> Option<Range<i64>> {
        self.0.iter().rev().find(|entry| entry.0 == var).map(|entry| entry.1.clone())
    }

    /// `expression`, with each index that has a single value replaced by it.
    pub fn bind(&self, expression: &Affine) -> Affine {
        let mut bound = Affine::from(expression.constant);
        for &(var, coefficient) in &expression.terms {
            match self.range(var) {
                Some(range) if range.end - range.start == 1 => bound.constant += coefficient * range.start,
                _ => bound.terms.push((var, coefficient)),
            }
        }
        bound
    }

    /// The least and the greatest value of `expression`, if all its indices are in scope.
    pub fn bounds(&self, expression: &Affine) -> Option<(i64, i64)> {
        expression.terms.iter().try_fold(
            (expression.constant, expression.constant),
            |(least, greatest), &(var, c)| {
                let range = self.range(var)?;
                let (first, last) = (c.checked_mul(range.start)?, c.checked_mul(range.end - 1)?);
                Some((least.checked_add(first.min(last))?, greatest.checked_add(first.max(last))?))
            },
        )
    }

    /// Whether `guard >= 0`, if the answer is the same for all values in scope.
    pub fn decide(&self, guard: &Affine) -> Option<bool> {
        let (least, greatest) = self.bounds(guard)?;
        (least >= 0 || greatest < 0).then_some(least >= 0)
    }

    /// Cuts the scope into cases, in each of which every guard is decided or depends on `free` alone, and calls
    /// `body` on each.
    pub fn cases(&mut self, guards: &[Affine], free: Option<Var>, body: &mut impl FnMut(&mut Self)) {
        let open = guards.iter().filter(|guard| self.decide(guard).is_none()).find_map(|guard| {
            let bound = self.bind(guard);
            let &(var, coefficient) =
                bound.terms.iter().filter(|term| Some(term.0) != free).max_by_key(|term| term.1.abs())?;
            Some((var, self.range(var)?, coefficient, self.bounds(&bound.without(var))?))
        });
        let Some((var, range, coefficient, (least, greatest))) = open else { return body(self) };
        // The value of `var` at which coefficient·var + rest changes sign.
        let turn = |rest: i64| {
            if coefficient > 0 { -rest.div_euclid(coefficient) } else { rest.div_euclid(-coefficient) + 1 }
        };
        let inside = |cut: &i64| range.start < *cut && *cut < range.end;
        let cut =
            [turn(least), turn(greatest)].into_iter().find(inside).unwrap_or((range.start + range.end) / 2);
        for part in [range.start..cut, cut..range.end] {
            self.with(var, part, |scope| scope.cases(guards, free, body));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_tile_the_scope_and_decide_every_guard() {
        let (a, b) = (Index::new(b'a', 0, 0, 7), Index::new(b'c', 0, 0, 5));
        for limit in -1..37 {
            let guards = [Affine::from(limit) - Affine::number(&[a, b]), Affine::number(&[a, b]) - 3];
            let (mut points, mut cases) = (0, 0);
            let mut count = |scope: &mut Scope| {
                assert!(guards.iter().all(|guard| scope.decide(guard).is_some()));
                points += scope.range(a.var).unwrap().count() * scope.range(b.var).unwrap().count();
                cases += 1;
            };
            Scope::default()
                .with(a.var, a.range(), |s| s.with(b.var, b.range(), |s| s.cases(&guards, None, &mut count)));
            assert_eq!(points, 35);
            assert!(cases <= 6);
        }
    }

    #[test]
    fn expressions_print_as_c() {
        let (a, b) = (Index::new(b'j', 1, 1, 7), Index::position(0, 5));
        assert_eq!((Affine::from(a) * 3 - b - 2).to_string(), "-i0 + 3*j1a - 2");
        assert_eq!((Affine::from(a) - a).to_string(), "0");
    }
}
