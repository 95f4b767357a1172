// Multiword unsigned integers, least significant word first.

uvec4 add128(uvec4 a, uvec4 b) {
  uvec4 carries;
  uvec4 sum = uaddCarry(a, b, carries);
  uint carry;
  sum.y = uaddCarry(sum.y, carries.x, carry);
  sum.z = uaddCarry(sum.z, carries.y + carry, carry);
  sum.w += carries.z + carry;
  return sum;
}

// a * b + c, which cannot overflow two words.
uvec2 multiplyAdd(uint a, uint b, uint c) {
  uvec2 product;
  umulExtended(a, b, product.y, product.x);
  uint carry;
  product.x = uaddCarry(product.x, c, carry);
  product.y += carry;
  return product;
}

// Returns the low four words of the product, and the fifth in `top`.
uvec4 multiply160(uvec4 a, uint b, out uint top) {
  uvec2 first = multiplyAdd(a.x, b, 0u);
  uvec2 second = multiplyAdd(a.y, b, first.y);
  uvec2 third = multiplyAdd(a.z, b, second.y);
  uvec2 fourth = multiplyAdd(a.w, b, third.y);
  top = fourth.y;
  return uvec4(first.x, second.x, third.x, fourth.x);
}

// The product must fit in five words.
uvec4 multiply160(uvec4 a, uvec2 b, out uint top) {
  uint unused;
  uvec4 lowProduct = multiply160(a, b.x, top);
  uvec4 upper = add128(uvec4(lowProduct.yzw, top), multiply160(a, b.y, unused));
  top = upper.w;
  return uvec4(lowProduct.x, upper.xyz);
}
