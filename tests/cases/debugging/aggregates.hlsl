// A debugger sees structs and arrays whole, however they have been split, and wherever their pieces lie.
//@ in u0 int: 1 2
//@ out u1 float: 87
RWStructuredBuffer<int> In : register(u0);
RWStructuredBuffer<float> Out : register(u1);

struct Base { int id; };
struct Light : Base { float2 place; bool is_on; };
struct Scene { float gain; float weights[3]; Light sun; };

float total(Light light) {
  return light.id + light.place.x + light.place.y + light.is_on;  //@ sees light: 2 3 4 1
}

[numthreads(1, 1, 1)]
void main() {
  const int one = In[0], two = In[1];
  Light lamp = { one, 3, 4, one < two };
  lamp.id = two;                                   //@ sees lamp: 1 3 4 1
  float2 pairs[3] = { 1, 2, 3, 4, 5, 6 };          //@ sees lamp: 2 3 4 1
  pairs[one] = 9;                                  //@ sees pairs: 1 2 3 4 5 6
  int grid[2][3] = { 1, 2, 3, 4, 5, 6 };           //@ sees pairs: 1 2 9 9 5 6
  grid[one][two] = 7;
  Light lights[2] = { lamp, 5, 6, 7, false };      //@ sees grid: 1 2 3 4 5 7
  lights[one].place.y = 8;
  Scene scene = { 2, 3, 4, 5, lamp };              //@ sees lights: 2 3 4 1 5 6 8 0
  scene.weights[two] = 6;
  float2x2 turns[2] = { 1, 2, 3, 4, 5, 6, 7, 8 };  //@ sees scene: 2 3 4 6 2 3 4 1
  turns[one][0].y = 0;
  float table[3] = { 10, 20, 30 };                 //@ sees turns: 1 2 3 4 5 0 7 8
  float sum = total(lamp) + table[one];            //@ sees table: 10 20 30
  sum += pairs[two].x + pairs[two].y + grid[one][one] + scene.weights[one] + turns[one][0].x + turns[one][0].y;
  Out[0] = sum + lights[one].id + lights[one].place.x + lights[one].place.y + lights[one].is_on + 13;
}
