//! Cutting rows into fixed tasks for the threads, and each task into groups with the same gaps.

use std::cell::Cell;
use std::collections::BTreeMap;

use polydens_basis::lanes;
use polydens_dist::Workspace;

use super::plans::Question;
use super::points::Points;
use super::{Query, Role};
use crate::Result;

/// The rows of one task. It fixes which rows share a random stream, so it never varies.
pub(super) const TASK_ROWS: usize = 2048;

/// Rows that ask one question, with one slice for each of the model's columns.
pub(super) struct Group<'a> {
    pub question: &'a Question,
    pub points: &'a [&'a [f64]],
    /// Where its first row stands in the table.
    pub first_row: usize,
}

/// Lends this thread's workspace, which keeps its buffers between calls.
pub(super) fn with_workspace<T>(work: impl FnOnce(&mut Workspace) -> T) -> T {
    thread_local!(static SPARE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) });
    let mut workspace = SPARE.take().unwrap_or_default();
    let result = work(&mut workspace);
    SPARE.set(Some(workspace));
    result
}

impl Query {
    /// `width` values for each row of `points`, which `work` writes for one group at a time.
    pub(super) fn run<T: Clone + Default + Send>(
        &self,
        points: &Points<'_>,
        width: usize,
        work: impl Fn(Group<'_>, &mut [T], &mut Workspace) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        self.run_in_tasks(points, width, TASK_ROWS, work)
    }

    /// As [`run`](Self::run), in tasks of `task_rows`.
    pub(super) fn run_in_tasks<T: Clone + Default + Send>(
        &self,
        points: &Points<'_>,
        width: usize,
        task_rows: usize,
        work: impl Fn(Group<'_>, &mut [T], &mut Workspace) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let (columns, rows) = (points.slices(), points.rows);
        let question =
            Question { of: self.targets(), given: self.with_role(|role| role != Role::Free) };
        let repeat = |role: &Role| match *role {
            Role::Fixed(value) => vec![value; rows.min(task_rows)],
            _ => Vec::new(),
        };
        let constants: Vec<Vec<f64>> = self.roles.iter().map(repeat).collect();
        let task = |(index, out): (usize, &mut [T])| {
            let (first_row, len) = (index * task_rows, out.len() / width);
            let slice = |j: usize| match columns[j] {
                Some(column) => &column[first_row..][..len],
                None => &constants[j][..len.min(constants[j].len())],
            };
            let points: Vec<&[f64]> = (0..columns.len()).map(slice).collect();
            let whole = Group { question: &question, points: &points, first_row };
            with_workspace(|workspace| {
                if points.iter().all(|values| lanes::count(values, f64::is_nan) == 0) {
                    work(whole, out, workspace)
                } else {
                    whole.by_gaps(out, width, |group, out| work(group, out, workspace))
                }
            })
        };
        let mut out = vec![T::default(); rows * width];
        for_each_chunk(&mut out, task_rows * width.max(1), task).map(|()| out)
    }
}

impl Group<'_> {
    /// Asks each set of rows with the same gaps the question that is left without those columns.
    fn by_gaps<T: Clone + Default>(
        &self,
        out: &mut [T],
        width: usize,
        mut work: impl FnMut(Group<'_>, &mut [T]) -> Result<()>,
    ) -> Result<()> {
        let mut groups = BTreeMap::<Vec<usize>, Vec<usize>>::new();
        for row in 0..out.len() / width {
            let missing = |&j: &usize| self.points[j].get(row).is_some_and(|x| x.is_nan());
            groups.entry((0..self.points.len()).filter(missing).collect()).or_default().push(row);
        }
        for (gaps, rows) in groups {
            let present =
                |columns: &[usize]| columns.iter().copied().filter(|j| !gaps.contains(j)).collect();
            let question =
                Question { of: present(&self.question.of), given: present(&self.question.given) };
            let gather =
                |values: &&[f64]| rows.iter().filter_map(|&row| values.get(row).copied()).collect();
            let columns: Vec<Vec<f64>> = self.points.iter().map(gather).collect();
            let points: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
            let mut answers = vec![T::default(); rows.len() * width];
            work(
                Group { question: &question, points: &points, first_row: self.first_row + rows[0] },
                &mut answers,
            )?;
            for (row, answer) in rows.iter().zip(answers.chunks_mut(width)) {
                out[row * width..][..width].swap_with_slice(answer);
            }
        }
        Ok(())
    }
}

/// Runs `task` on each numbered chunk, on any thread.
pub(super) fn for_each_chunk<T: Send>(
    out: &mut [T],
    size: usize,
    task: impl Fn((usize, &mut [T])) -> Result<()> + Sync,
) -> Result<()> {
    #[cfg(feature = "threads")]
    if out.len() > size {
        use rayon::prelude::*;
        return out.par_chunks_mut(size).enumerate().try_for_each(&task);
    }
    out.chunks_mut(size).enumerate().try_for_each(task)
}

/// The columns of a table that is laid out row after row, `width` values to a row.
pub(super) fn to_columns(by_row: &[f64], width: usize) -> Vec<Vec<f64>> {
    (0..width).map(|k| by_row.iter().skip(k).step_by(width).copied().collect()).collect()
}
