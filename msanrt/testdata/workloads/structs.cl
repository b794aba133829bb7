// Particles: padded structs that are copied whole, and helpers that take pointers and values.
typedef struct { float3 place; float speed[2]; ushort bounces; uchar kind; } Particle;

static void reflect(float *speed, ushort *bounces) { *speed = -*speed; ++*bounces; }

static Particle moved(Particle p, float time)
{
  p.place.x += p.speed[0] * time;
  p.place.y += p.speed[1] * time;
  if (fmod(p.place.x, 7.0f) > 5.0f) reflect(&p.speed[0], &p.bounces);
  if (p.place.y > 1e6f) reflect(&p.speed[1], &p.bounces);
  return p;
}

kernel void structs(global Particle *particles)
{
  Particle p = particles[get_global_id(0)];
  for (int i = 0; i < 16; i++) p = moved(p, 0.25f);
  particles[get_global_id(0)] = p;
}
