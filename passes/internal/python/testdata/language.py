# Python 3 itself gives the right output: python3 language.py > language.out
from __future__ import print_function
import functools, itertools as it, math, struct
from collections import OrderedDict
from math import (pi,
                  inf as infinity)

def show(*values):
    print(repr(values))

# Numbers
show(1_000, 0xFF, 0o17, 0b101, 00, 1e3, .5, 2., 1e-5, 1e16, 1e999, 123456789.125, -0.0, 0.0001)
show(7 // 2, -7 // 2, 7 // -2, -7 % 3, 7 % -3, 7 / 2, -7.5 // 2, -7.5 % 2, 6.0 % -3, divmod(-7, 2))
show(1 << 64, (1 << 64) - 1, -(1 << 63) - 1, ~0, ~0xffffffffffffffff, -1 >> 70, -1 & 0xffffffffffffffff)
show(2 ** 70 >> 68, -2 ** 2, 2 ** -1, 2 ** 3 ** 2, 10.0 ** -5, 2.0 ** -1074, (-2.0) ** 3, pow(3, 4), 4 ** 0.5)
show(1 + 2 * 3 << 1 | 1 ^ 3 & 2, -1 + +2, 0xffffffff * 0xffffffff, 2 * -3 ** 2)
show(True + True, True & False, True | 2, True ^ True, -True, 1 == 1.0 == True, 2 ** 53 + 1 == 2.0 ** 53)
show(1 < 2 <= 2 != 3, 1 < 2 < 2, math.nan == math.nan, math.nan < 1, math.nan >= 1, (math.nan,) == (math.nan,))
show(0 or '' or [], 1 and 'x', not 1 == 2, not 0 and 0, 1 if () else 2 if -0.0 else 3, None is None, pi is not None)
show(int(-2.9), int('-12'), int('0xff', 16), int('0b11', 0), int(True), int(1e20), float(1 << 64), float('-inf'))
show(abs(-3), abs(-0.0), round(2.5), round(3.5), round(2.675, 2), round(7), hex(-255), bin(5), chr(97), ord('é'))
show((255).bit_length(), (-256).bit_length(), (1 << 70 | 5).bit_count(), 2.0.is_integer(), bool([0]))
show(pi, -infinity, math.log2(64), math.log(8, 2), math.sqrt(2), math.floor(-0.5), math.ceil(1.2), math.ldexp(1, -24))
show(math.copysign(1, -0.0), math.frexp(12), math.isnan(float('nan')), math.pow(2, 10), math.prod([2, 3]))
show(struct.unpack('!f', struct.pack('!I', 0x3f800001))[0], struct.unpack('<2H', struct.pack('<f', 1.5)))
show(struct.unpack('>e', struct.pack('>H', 0x7bff)), struct.unpack('Q', struct.pack('d', math.nan)))
show(struct.unpack('=bB', b'\xff\xff'), struct.unpack('<L', struct.pack('<l', -2)), struct.pack('>h', 258)[1])

# Strings
show('a' "b" '''c
d''', 'it\'s', "\"'", '\t\x01\101\u00e9\\', r'\n', 'one \
   two', 'ab' * 2, 2 * 'c', 'héllo'[1:3], 'héllo'[-4], 'abc'[::-1], 'b' in 'abc', len('é'))
size, name = 32, 'add'
show(f'i{name}@{size}', f'{size:#x} {size + 1:>5}|{name:*^8}|{name!r}|{{}}', f"{'ab'[0]}" '{size}' f'{size != 1}')
show(f'{1.5:.2f} {-3:04d} {255:08b} {255:X} {3:+} {1e-7:e} {0.5:g} {1234.5:.3} {name:.2} {7:{size // 8}}')
show('{}2{}'.format('f', 'i'), '{0}2{0}{1}'.format('u', 8), '{x}{0[1]}'.format('ab', x=1.0), '{:{}}'.format(1, 3))
show('%s@%d' % ('a', 16), '%x %#x %05.1f %-4s| %r %% %+d' % (255, 255, 2.25, 'a', 'b', 1), '%(k)s' % {'k': 1}, '%s' % [1])
show('-'.join(['a', 'b']), 'a b  c'.split(), 'a,b,c'.split(',', 1), 'aXa'.replace('a', 'bb'), 'a@8'.partition('@'))
show(' a '.strip(), '~!a'.lstrip('~!'), 'f2f16'.rstrip('0123456789'), 'fadd'.startswith(('i', 'f')), 'Ab'.upper())
show('abca'.find('c'), 'abca'.rfind('a'), 'a'.find('z'), 'aa'.count('a'), '12'.isdigit(), 'ab'.removeprefix('a'))
show(str(1.0), str(None), str(('a',)), format(5, '03'), 'a' < 'b', str(True))

# Containers
items = [3, 1, 2]
alias = items
items += (5,)
items.append(4); items.extend(range(2)); items.insert(-1, 9); items.remove(1)
show(alias, items.pop(), items.pop(0), items.index(5), items.count(9), sorted(items, reverse=True), items[1:-1])
items[1:3] = 'x'
del items[0]
items[-1] += 1
show(items, items[::2], items[5:], items[-9:1], (1, 2) + (3,), [0] * 3, (), (1,), (1, 2) < (1, 3), [1] == (1,))
first, *middle, (left, right) = 1, 2, 3, 'ab'
[p, q] = q, p = 1, 2
show(first, middle, left, right, p, q, (0, *middle, *'x'), list(range(5, -3, -3)), range(9)[-1], len(range(1, 9, 3)))
show([n for n in range(-9, 9) if n in range(5, -5, -3)], 1 << 59 in range(1 << 60), 1 << 64 in range(9))
table = {'b': 1, (1, 'a'): 2, 1: 3, 1.0: 4, **{'c': 5}}
table['b'] += 1
del table['c']
show(table, table.get('z'), table.get('z', 0), list(table.items()), list(table.values()), True in table, 'c' not in table)
show(table.setdefault('d', []), table.pop('b'), table.pop('b', 7), dict(zip('ab', (1, 2)), c=3), {1: 2} == {1: 2})
show(list(OrderedDict([('y', 1), ('x', 2)]).keys()), {k: v for k, v in ['ab', 'cd']}, {1: 1} | {2: 2})
show({1, 2, 2}, {1, 2} & {2, 3}, {1, 2} - {2}, {1} ^ {1, 2}, {1} < {1, 2}, set(), {n % 2 for n in range(4)})
show([(x, y) for x in range(3) if x for y in 'ab' if y != 'a' or x == 1], tuple(n * n for n in (1, 2)))
show(list(enumerate('ab', 1)), list(reversed([1, 2])), list(map(max, [1, 5], [4, 2])), list(filter(None, [0, 1])))
show(min(3, 1), max(['a', 'bbb'], key=len), min([], default=0), sum([[1], [2]], []), any([0, 1]), all([]))
show(sorted(['bb', 'a', 'cc'], key=len, reverse=True), functools.reduce(lambda x, y: (x, y), 'abc'))
once = iter([1, 2, 3])
show(next(once), list(once), list(once), next(once, None))
show(list(it.product('ab', [1], repeat=2)), list(it.combinations(range(3), 2)), list(it.permutations('abc', 2)))
show(list(it.combinations_with_replacement('ab', 2)), list(it.chain('a', [1])), list(it.chain.from_iterable(['ab'])))
show(isinstance((), tuple), isinstance(True, int), isinstance(1, (str, float)), type(1) is int, type([])('ab'))

# Statements
def arguments(a, b=2, *rest, c: int = 3, **named) -> tuple:
    """A docstring."""
    return a, b, rest, c, named

show(arguments(1), arguments(*'xyz', c=0, d=4), arguments(**{'b': 0, 'a': 1}))

def counter():
    count = 0
    def step():
        nonlocal count
        global size
        count += 1
        size = count
    return step

step = counter()
step(); step()
show(size, step(), [f() for f in [lambda: n for n in range(2)]], [(last := n) for n in 'ab'], last)

def leaves(tree):
    if not isinstance(tree, tuple):
        yield tree
        return
    for branch in tree:
        yield from leaves(branch)

show(list(leaves((1, (2, (3,)), 4))))

for n in range(5):
	if n == 0: continue
	elif n == 3:
		break
	else:
		show(n)
else:
	show('not reached')
while n:
    n -= 1
else:
    total: int = n + \
  1
growing = [1]
for n in growing:
    if n < 3:
        growing.append(n + 1)
assert total, 'never shown'
if __name__ == '__main__':
    show(total, growing)
