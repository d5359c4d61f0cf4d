"""One small file in each language, with the labels of its symbols."""

JAVASCRIPT = """\
// Copyright somebody
import { a } from "./a.js";

/** Adds, naïvely 🙂. */
export function add(x, y) {
  const twice = (n) => n * 2;
  return `
  ${twice(x)}` + y;
}

export default class Box {
  #count = 0;
  get size() { return 1; }
  set size(value) {}
  grow = () => <b>{this.#count}</b>;
}

const tools = {
  open() {
    return 1;
  },
  close: () => 2
};

Box.prototype.shrink = function () {};
(function () {
  function hidden() {}
})();
"""
TYPESCRIPT = """\
export function pick(a: string): string;
export function pick(a: any) {
  return a;
}

@Component({})
export class View {
  @Input() title = "";

  // Draws.
  @Bound
  draw(): void {}
}

interface Shape {
  area(): number;
}
type Id = string;
enum Side { Left }
namespace Tools {
  export const LIMIT = 1;
}
"""
GO = """\
package p

import (
\t"fmt"
\t"strings"
)

const (
\tA = iota // first
\tB
)

// Box holds.
type Box[T any] struct {
\tn int
}

type Sizer interface {
\tSize() int
}

// Size counts.
func (b *Box[T]) Size() int {
\treturn b.n
}

func init() { fmt.Println(strings.ToUpper("é")) }
"""
RUST = """\
//! A crate.
use std::fmt;

/// A point.
#[derive(Debug)]
pub struct Point {
    x: i32,
}

impl Point {
    #[inline]
    pub fn x(&self) -> i32 {
        self.x
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "p")
    }
}

mod tests {
    const N: u8 = 1;
}
"""
JAVA = """\
package p;

public class A {
    static final int LIMIT = 1;

    A() {
        super();
    }

    /** Says. */
    @Override
    public String toString() {
        return "a";
    }

    int f(int a) { return a; }

    int f(String a) { return 0; }

    enum Side { LEFT; void flip() {} }
}
"""
C = """\
#include <stdio.h>

#define MAX(a, b) \\
    ((a) > (b) ? (a) : (b))

typedef struct {
    int x;
} point;

static int twice(int n);
int (*hook)(int);

/* Doubles. */
static int
twice(int n)
{
    return 2 * n;
}

#ifdef FAST
int go(void) { return 1; }
#else
int go(void) { return 2; }
#endif
"""
SOURCES = {
    "m.jsx": (
        JAVASCRIPT,
        "add, add.twice, Box, Box.#count, Box.size#1, Box.size#2, Box.grow, tools, tools.open, "
        "tools.close, Box.shrink, hidden",
    ),
    "m.ts": (
        TYPESCRIPT,
        "pick#1, pick#2, View, View.title, View.draw, Shape, Shape.area, Id, Side, Tools, "
        "Tools.LIMIT",
    ),
    "m.go": (GO, "A, B, Box, Sizer, Sizer.Size, Box.Size, init"),
    "m.rs": (RUST, "Point, impl Point, Point.x, impl Display for Point, Point.fmt, tests, tests.N"),
    "A.java": (JAVA, "A, A.LIMIT, A.A, A.toString, A.f#1, A.f#2, A.Side, A.Side.flip"),
    "m.c": (C, "MAX, point, prototype twice, hook, twice, go#1, go#2"),
}
