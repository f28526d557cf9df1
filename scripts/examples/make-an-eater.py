"""Two gliders that make an eater, from 40 generations further off, as a GIF."""

from sparselife import Pattern, collide

eater = Pattern.load("eater").apgcode
collision = next(each for each in collide("glider") if each.objects == {eater: 1})
collision.pattern.rewind(40).save("eater.gif", frames=40 + collision.settles_at + 10)
print(collision.pattern.rle)
